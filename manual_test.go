package lockstep_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	link  = regexp.MustCompile(`\W\[[^\]]+\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	quote = regexp.MustCompile("(?s)<!-- from (\\S+) -->\n```go\n(.*?)```")
	test  = regexp.MustCompile("`(Test\\w+)` in `([\\w./]+)`")
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

func TestTheManualsLinksQuotationsAndTestsExist(t *testing.T) {
	if testing.Short() {
		t.Skip("it is the same on every target")
	}
	pages, _ := filepath.Glob("docs/*.md")
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	anchor, quoted := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", ""), 0
	for _, page := range append(pages, "README.md") {
		text := read(t, page)
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := text
			if match[1] != "" {
				target = read(t, filepath.Join(filepath.Dir(page), match[1]))
			}
			if match[2] != "" && !strings.Contains(anchor.Replace(strings.ToLower(target)), "#-"+match[2]+"\n") {
				t.Errorf("%s links to %s, which has no such heading", page, match[0])
			}
		}
		for _, match := range quote.FindAllStringSubmatch(text, -1) {
			if quoted++; !strings.Contains(squeeze(read(t, match[1])), squeeze(match[2])) {
				t.Errorf("%s quotes what %s does not say:\n%s", page, match[1], match[2])
			}
		}
		for _, match := range test.FindAllStringSubmatch(text, -1) {
			files, _ := filepath.Glob(match[2] + "/*_test.go")
			source := ""
			for _, file := range files {
				source += read(t, file)
			}
			if !strings.Contains(source, "func "+match[1]+"(") {
				t.Errorf("%s names %s, which does not exist", page, match[0])
			}
		}
	}
	if quoted == 0 {
		t.Error("no quotation was found")
	}
}

func TestAGameWithoutMultiplayerLinksNoNetworkOrTooling(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	out, err := exec.Command("go", "list", "-deps", ".", "./loop", "./dmath", "./replay", "./ordered", "./parallel", "./physics", "./netplay").Output()
	if err != nil {
		t.Fatal(err)
	}
	allowed := regexp.MustCompile(`^github\.com/(lockstep/lockstep|zeebo/xxh3|klauspost/(compress|cpuid))`)
	for pkg := range strings.FieldsSeq(string(out)) {
		top, _, _ := strings.Cut(pkg, "/")
		if strings.Contains(top, ".") && !allowed.MatchString(pkg) || top == "net" || top == "go" || pkg == "os/exec" || pkg == "testing" {
			t.Errorf("it links %s", pkg)
		}
	}
}
