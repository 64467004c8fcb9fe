package planted

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// memoFile is where the answer to a question is kept in the work directory, since finding a place takes many builds.
// Another source, match or kind of fault gives another name.
func (g *Game) memoFile(seed uint64, question []string) string {
	asked := slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return !slices.Contains(question, k.name) })
	sum := sha256.Sum256(fmt.Append(nil, g.sources, g.options.Match, asked, seed, question))
	return filepath.Join(g.options.Work, "known", fmt.Sprintf("%s-%x.json", g.Name, sum[:8]))
}

func recall[T any](file string) (answer T, known bool) {
	data, err := os.ReadFile(file)
	known = err == nil && json.Unmarshal(data, &answer) == nil
	return answer, known
}

func remember(file string, answer any) error {
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return writeFiles(filepath.Dir(file), map[string]string{filepath.Base(file): string(data)})
}
