{{/* The tables of a dataset. This is a Go template over Meta. */}}
{{template "dataset"}}

{{template "rules" .}}

CREATE TABLE rule_steps (
  -- The rules again, a row for each kind of turn that a rule allows.
  rule    TEXT, -- the rule in force
  kind    TEXT, -- move or pass
  to_rule TEXT, -- the rule in force afterwards
  legal   TEXT, -- when the turn may be taken, as in rules.pass_legal
  PRIMARY KEY (rule, kind)
) WITHOUT ROWID;

{{template "queries"}}{{if .Scripts}}

{{template "scripts"}}{{end}}

CREATE TABLE heap_slots (
  -- The numbers of the {{if .Coordinates}}coordinates{{else}}columns h1, h2 and so on{{end}}.
  slot INTEGER PRIMARY KEY -- 1 holds the {{if .Coordinates}}first{{else}}largest heap{{end}}
);

CREATE TABLE id_weights (
  -- The id of a position is the sum of the weights of its {{if .Coordinates}}coordinates{{else}}heaps{{end}}.
{{- if .IDsCounted}}
  -- Empty, because these states are too large for that, and are numbered in turn.
{{- end}}
  slot   INTEGER, -- 1 for the {{if .Coordinates}}first coordinate{{else}}largest heap{{end}}, 2 for the next
  size   INTEGER, -- each {{if .Coordinates}}number that a position has{{else}}size that the bounds allow{{end}} in this slot
  weight INTEGER, -- 0 for an empty slot
  PRIMARY KEY (slot, size)
) WITHOUT ROWID;

CREATE TABLE heap_values (
  -- The Grundy value of each single heap within the bounds.
{{- if .Coordinates}}
  -- Empty, because a state has no heaps.
{{- end}}
  size  INTEGER PRIMARY KEY, -- from 0
  plain INTEGER              -- its value without a pass
);

CREATE TABLE positions (
{{- if .Partial}}
  -- Only the positions within the bounds whose value is at most max_value.
{{- else}}
  -- Every position within the bounds, with its value under each rule.
{{- end}}
  id INTEGER PRIMARY KEY, -- ORDER BY id is smallest first
{{- if .Coordinates}}
  heaps TEXT, -- the state, as (4, 3, 13)
  heap_count INTEGER, -- its coordinates that are not 0
  counters INTEGER, -- the sum of its coordinates
{{- else}}
  heaps TEXT, -- ascending, as 1+2+7, and 0 for the empty board
  heap_count INTEGER, -- non-empty heaps
  counters INTEGER, -- the sum of the heaps
{{- end}}
  nim_sum INTEGER, -- {{if .IsSum}}the XOR of the heaps' own Grundy values{{else}}the plain value, since a board of this game is not a sum of its heaps{{end}}
{{- range $i, $name := .Coordinates}}
  "{{.}}" INTEGER, -- coordinate number {{next $i}}
{{- else}}{{range slots}}
  h{{.}} INTEGER, -- heap number {{.}}, largest first, 0 where absent
{{- end}}{{end}}
{{- if .HasMayPass}}
  may_pass INTEGER, -- 1 where the pass of the rule own is legal, and 0 elsewhere
{{- end}}
{{- range $i, $rule := .Columns}}
  {{.Name}} {{if .HasValues}}INTEGER{{else}}TEXT{{end}}{{if lt (next $i) (len $.Columns)}},{{end}} -- {{if .HasValues}}the Grundy value{{else}}win or loss{{end}} under {{.Name}}
{{- end}}
);

CREATE TABLE value_groups (
  -- The positions of each rule with values, grouped by nim-sum and value.
{{- if .Partial}}
  -- Empty, because this file is partial.
{{- end}}
  rule                 TEXT,    -- the rule in force
  nim_sum              INTEGER, -- shared by the group
  value                INTEGER, -- shared by the group
  positions            INTEGER, -- how many there are
  smallest_id          INTEGER, -- the first of them
  smallest_nonempty_id INTEGER, -- the same without {{if .Coordinates}}a state of zeros that has no move{{else}}the empty board{{end}}, NULL where that is alone
  largest_id           INTEGER, -- the last of them
  min_heap_count       INTEGER, -- the least heap_count of any of them
  max_heap_count       INTEGER, -- the greatest
  PRIMARY KEY (rule, nim_sum, value)
) WITHOUT ROWID;
{{if not .MovesDerived}}
CREATE TABLE moves (
  -- Each distinct ordinary move once.
{{- if .Partial}}
  -- Empty, because this file is partial.
{{- end}}
  from_id INTEGER, -- the position before
  to_id   INTEGER, -- the position after
  PRIMARY KEY (from_id, to_id)
) WITHOUT ROWID;
{{end}}
