{{/* The tables that are the same in every file that has them. These are Go templates. */}}

{{define "dataset" -}}
CREATE TABLE dataset (
  -- What this file holds: its games, rules, bounds, size and digest.
  key   TEXT PRIMARY KEY, -- a bound is here only where it applies
  value TEXT              -- numbers are in decimal
) WITHOUT ROWID;
{{- end}}

{{define "rules" -}}
CREATE TABLE rules (
  -- The pass rules: those asked for, those that they lead to, and plain.
  name        TEXT PRIMARY KEY, -- also a column of positions
  after_move  TEXT,    -- the rule in force after an ordinary move
  after_pass  TEXT,    -- the rule in force after a pass, NULL without one
  pass_legal  TEXT,    -- never, always, while_move{{if .HasMayPass}}, may_pass{{end}} or while_nonempty
  description TEXT,    -- the rule in words
  has_values  INTEGER, -- 1, or 0 where the rule has only outcomes
  ordinal     INTEGER  -- the order of the rule columns, from 1
) WITHOUT ROWID;
{{- end}}

{{define "queries" -}}
CREATE TABLE queries (
  -- The queries that nimpass shipped when it built this file.
  name        TEXT PRIMARY KEY, -- as in nimpass query NAME
  description TEXT, -- the question that it answers
  sql         TEXT  -- one SELECT, with its parameters explained at the top
);
{{- end}}

{{define "readme" -}}
CREATE TABLE readme (
  -- Start here: what this file is, and how to question, cite and remake it.
  topic TEXT PRIMARY KEY, -- those that start with "in" are recipes, to be run as they stand
  text  TEXT              -- several lines
);
{{- end}}

{{define "scripts" -}}
CREATE TABLE scripts (
  -- The games of this file that are given by a script. Read one before you run it.
  game        TEXT PRIMARY KEY, -- script:NAME, or the name of a script that nimpass ships
  defines     TEXT,    -- leaves, where a board is the sum of its heaps, or else moves or options
  most_heaps  INTEGER, -- the most heaps that a board can have, NULL for any number
  description TEXT,    -- its docstring
  source      TEXT     -- its text, in Starlark; NULL for a game that a Go program defined
);
{{- end}}
