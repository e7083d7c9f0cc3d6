{{/* What a dataset of states has in place of a table of moves. This is a Go template over Meta.

An id is a weighted sum of the coordinates. So adding a step to any state adds one
number to its id, and a slide is an arithmetic progression of ids. */}}
{{if and .Coordinates .MovesDerived}}
CREATE TABLE move_sets (
  -- Which set of moves each position has. Neighbours mostly have the same, so there is a row only where it changes.
  first_id INTEGER PRIMARY KEY, -- the positions from this one on, up to the next row
  move_set INTEGER              -- as in move_runs
);

CREATE TABLE move_runs (
  -- Sets of moves, each as runs of ids. Positions whose moves change their ids alike share a set.
  move_set INTEGER, -- from 1
  run      INTEGER, -- from 1 within the set
  start    INTEGER, -- what the run's first move adds to the id
  step     INTEGER, -- what each further one adds. An id that is no position's stands for a state that is not legal
  length   INTEGER, -- how many ids there are, or NULL if they go on until a coordinate would be negative
{{- range $i, $name := .Coordinates}}
  fall{{next $i}}    INTEGER, -- if they do, how much each step lowers {{.}}, or 0
{{- end}}
  PRIMARY KEY (move_set, run)
) WITHOUT ROWID;

CREATE TABLE run_places (
  -- The places in a run, since SQL has no other way to count.
  place INTEGER PRIMARY KEY -- from 0, as far as the longest run goes
);

CREATE VIEW moves (
  -- Each distinct ordinary move once, spelt out from move_runs. Filter it by from_id.
  from_id, -- the position before
  to_id    -- the position after
) AS
SELECT p.id, t.id
FROM positions p, move_runs r, run_places k, positions t
WHERE r.move_set = (SELECT s.move_set FROM move_sets s WHERE s.first_id <= p.id ORDER BY s.first_id DESC LIMIT 1)
  -- Dividing by a fall of 0 gives NULL.
  AND k.place BETWEEN 0 AND coalesce(r.length, min(1000000000{{range $i, $name := .Coordinates}},
    coalesce(p."{{.}}" / r.fall{{next $i}}, 1000000000){{end}})) - 1
  AND t.id = p.id + r.start + k.place * r.step
  {{template "forwards"}};
{{end}}
{{- if .IDsCounted}}
CREATE INDEX positions_text ON positions (heaps);
{{end}}
