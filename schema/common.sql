{{/* The tables that every format has. These are Go templates. */}}

{{define "dataset" -}}
CREATE TABLE dataset (
  -- What this file holds: its games, rules, bounds, size and digest.
  key   TEXT PRIMARY KEY, -- a bound is here only where it applies
  value TEXT              -- numbers are in decimal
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
