{{/* The tables of formats 2 and 5. This is a Go template over Atlas. */}}
{{template "dataset"}}

{{template "queries"}}{{if .Scripts}}

{{template "scripts"}}{{end}}

CREATE TABLE games (
  -- What is proved of each game under each rule. A period is the least one, and
  -- its preperiod the least heap from which it holds. Both are NULL unless proved.
  game            TEXT,    -- as in nimpass atlas GAME
  rule            TEXT,    -- restrictive or nonempty
  solved          INTEGER, -- 1 if the classes decide every board, else 0
  stopped         TEXT,    -- NULL if solved, else what ran out: max_heap, max_classes or effort
  classes         INTEGER, -- how many there are
  reach           INTEGER, -- the largest heap whose class is stored, NULL if none is
  class_period    INTEGER, -- of the single heaps' classes
  class_preperiod INTEGER, -- where that starts
  period          INTEGER, -- of the single heaps' values under the rule
  preperiod       INTEGER, -- where that starts
  plain_period    INTEGER, -- of the single heaps' values without a pass
  plain_preperiod INTEGER, -- where that starts
  ordinal         INTEGER, -- the place of the game in the order asked for, from 1
  PRIMARY KEY (game, rule)
) WITHOUT ROWID;

CREATE TABLE sequences (
  -- Single heaps, from 0, as far as a proof needed or the search came.
  game  TEXT,    -- as in games
  rule  TEXT,    -- as in games
  heap  INTEGER, -- its counters
  plain INTEGER, -- its value without a pass
  value INTEGER, -- its value under the rule; in a game that splits heaps, NULL past the reach
  class INTEGER, -- its class, NULL past the reach
  PRIMARY KEY (game, rule, heap)
) WITHOUT ROWID;

CREATE TABLE classes (
  -- Two boards are in the same class if they have the same plain value, and no heaps that are added to
  -- both give them different values. If the game is not solved, this covers only heaps up to its reach.
  game       TEXT,    -- as in games
  rule       TEXT,    -- as in games
  class      INTEGER, -- numbered smallest first, so the empty board is in class 0
  heaps      TEXT,    -- its smallest board, ascending, as 1+2+7
  value      INTEGER, -- of each of its boards, under the rule
  plain      INTEGER, -- the same without a pass, which is the nim-sum
  heap_count INTEGER, -- of its smallest board
  counters   INTEGER, -- of its smallest board
  PRIMARY KEY (game, rule, class)
) WITHOUT ROWID;

CREATE TABLE class_sums (
  -- The addition of classes, for every ordered pair.
  game TEXT,    -- as in games
  rule TEXT,    -- as in games
  a    INTEGER, -- the class of one board
  b    INTEGER, -- the class of another
  sum  INTEGER, -- the class of the two side by side
  PRIMARY KEY (game, rule, a, b)
) WITHOUT ROWID;
