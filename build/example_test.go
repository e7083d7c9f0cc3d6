package build_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"nimpass/build"
	"nimpass/engine"
)

// Size a dataset, build it and verify it.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, path := context.Background(), filepath.Join(dir, "nimpass.db")
	problem := engine.Problem{Game: engine.Nim(), Rules: []string{"restrictive"}, Bounds: engine.Bounds{Heaps: 3, MaxHeap: 7}}

	cost, err := build.Plan(path, problem)
	if err != nil {
		log.Fatal(err)
	}
	meta, err := build.Build(ctx, path, problem, build.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := build.Verify(ctx, path, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cost.Positions, "positions,", meta.Moves, "moves,", len(report.Faults), "faults")
	// Output: 120 positions, 1008 moves, 0 faults
}
