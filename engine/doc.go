// Package engine is the mathematics of heap games with a pass: positions, games, rules and the solvers that find
// Grundy values. It does no I/O. docs/glossary.md defines the terms that it uses.
//
// The package has five subjects. The name of each file starts with the subject that the file belongs to.
// The subjects are layers: the core uses no other subject; bounded solving, the atlas and sheets each use only the
// core; and the solving of one board may use them all.
//
// # The core
//
// The files core_*.go define what the other four subjects work on. A [Position] is some heaps, a [Game] says which
// moves there are, a [Rule] says when the pass is legal, and [Bounds] select a finite set of positions. [ParseGame]
// returns a built-in game, and [Define] makes a game from functions that the caller supplies. [Laws] and [RuleLaws]
// state what is known to hold at every size. The core also has what several subjects need, such as [Period] and
// [Progress].
//
// # Bounded solving
//
// The files bounded_*.go find the value of every position within some bounds, which is what a dataset stores.
// [Problem.Solve] does the work, and [Problem.Estimate] predicts its cost. Start with bounded_walk.go, which follows
// the definition of a value directly. The faster solvers for Nim are tested against it.
//
// # The atlas
//
// The files atlas_*.go look for a finite table that gives the value of every board of a game, however large. They
// sort boards into classes that behave alike when any other heaps are added, and look for a period in the classes of
// single heaps. [Budget.Chart] searches for the table, and [Chart.Prove] checks it without relying on the search.
// docs/atlas.md has the theory.
//
// # Sheets
//
// The files sheets_*.go are about Nim under the rule restrictive, for which no such table is known. A [Sheet] is the
// sequence of the values of one fixed board together with a heap of 0, 1, 2 and so on. Every sheet has a period, so a
// finite list of values describes all of it. [SheetBudget.Search] finds sheets, and [ProveSheets] checks them without
// relying on the search. docs/sheets.md has the theory.
//
// # One board
//
// The files board_*.go solve a single board, with no bounds chosen first. [Board.Analyse] either visits the positions
// below the board, which are the positions that play can reach from it, or reads the answer from a chart or from
// sheets. Start with board_analysis.go, which chooses the method.
package engine
