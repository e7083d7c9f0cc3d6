package engine_test

import (
	"context"
	"fmt"
	"log"

	"nimpass/engine"
)

// The heaps 3 and 1+2 are equal in Nim, and the restrictive pass tells them apart.
func ExampleProblem_Solve() {
	problem := engine.Problem{Game: engine.Nim(), Rules: []string{"restrictive"}, Bounds: engine.Bounds{MaxCounters: 3}}
	err := problem.Solve(context.Background(), nil, func(row engine.Row) error {
		if row.NimSum == 3 {
			fmt.Println(row.Position, "plain:", row.Values[0], "restrictive:", row.Values[1])
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3 plain: 3 restrictive: 4
	// 1+2 plain: 3 restrictive: 0
}

func ExamplePosition_Moves() {
	game, err := engine.ParseGame(".77")
	if err != nil {
		log.Fatal(err)
	}
	engine.Position{4}.Moves(game, func(next engine.Position) { fmt.Println(game, next) })
	// Output:
	// kayles 3
	// kayles 1+2
	// kayles 2
	// kayles 1+1
}

func ExampleRules() {
	rules, err := engine.Rules("restrictive_2")
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range rules[1:] {
		fmt.Println(rule.Name, "passes", rule.PassLegal, "to", rule.AfterPass)
	}
	// Output:
	// restrictive_2 passes while_move to restrictive
	// restrictive passes while_move to plain
}
