package contraptions_test

import (
	"fmt"
	"log"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/replay"
)

func Example() {
	level := contraptions.Levels()[1]
	for x := int32(960); level.Left(contraptions.Domino) > 0; x += 80 {
		level.Placed = append(level.Placed, contraptions.Part{Kind: contraptions.Domino, X: x, Y: 360})
	}
	solution, err := replay.NewSolution(contraptions.Game, level.Setup(), 20*contraptions.TickRate)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(level.Name, solution.Claim.Result)
	// Output: Topple solved in 4.70 s
}
