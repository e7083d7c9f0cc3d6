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
	err = engine.Position{4}.Moves(game, func(next engine.Position) { fmt.Println(game, next) })
	if err != nil {
		log.Fatal(err)
	}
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

// In Kayles, 40 classes decide every board.
func ExampleBudget_Chart() {
	ctx := context.Background()
	kayles, err := engine.ParseGame("kayles")
	if err != nil {
		log.Fatal(err)
	}
	chart, err := engine.Budget{MaxHeap: 2000, MaxClasses: 100, Effort: 1}.Chart(ctx, kayles, "restrictive")
	if err == nil {
		err = chart.Prove(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(chart.Classes), "classes, period", chart.ClassPeriod.Length, "from heap", chart.ClassPeriod.Start)
	// Output: 40 classes, period 12 from heap 71
}

func ExampleBoard_Analyse() {
	rule, err := engine.ParseRule("restrictive")
	if err != nil {
		log.Fatal(err)
	}
	board := engine.Board{{Game: engine.Nim(), Heaps: engine.Position{1, 2, 1000}}}
	a, err := board.Analyse(context.Background(), []string{rule.Name}, 1<<30, nil)
	if err != nil {
		log.Fatal(err)
	}
	turn, _ := a.WinningTurn(rule)
	fmt.Println("worth", a.Value(rule), "and won by leaving", turn.To)
	// Output: worth 998 and won by leaving 1+2
}

// In this game a move takes one counter, or halves an even heap.
func ExampleDefine() {
	game, err := engine.Define(engine.Definition{Name: "script:halving", Leaves: func(heap int) ([]engine.Position, error) {
		if heap%2 == 0 {
			return []engine.Position{{heap - 1}, {heap / 2, heap / 2}}, nil
		}
		return []engine.Position{{heap - 1}}, nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	problem := engine.Problem{Game: game, Rules: []string{engine.Plain}, Bounds: engine.Bounds{MaxCounters: 7}}
	fmt.Println(problem.SolveHeaps(context.Background(), nil))
	// Output: [0 1 2 0 1 0 1 0] <nil>
}
