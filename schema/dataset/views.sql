{{/* The views of a dataset. This is a Go template over Meta.

SQLite merges a view that is one SELECT with inner joins into the query around
it, so that it stays a look-up in joins and recursive queries. A UNION, a LEFT
JOIN or a CROSS JOIN at the top of a view would prevent that in old versions. */}}

{{- define "forwards" -}}
-- Always true. The hint makes the planner start from the position before: it cannot
  -- know that a filter on the heaps leaves few, nor how dear the way backwards is.
  AND likelihood(p.counters >= 0, 0.001)
{{- end}}

{{- define "heap"}}CASE {{.}}{{range slots}} WHEN {{.}} THEN p.h{{.}}{{end}} ELSE 0 END{{end}}

{{- define "value" -}}
CAST(CASE {{.Rule}}{{range columns}}{{if .HasValues}} WHEN '{{.Name}}' THEN {{$.Row}}.{{.Name}}{{end}}{{end}} END AS INTEGER),
  CAST(CASE WHEN CASE {{.Rule}}{{range columns}} WHEN '{{.Name}}' THEN {{$.Row}}.{{.Name}}{{end}} END
    IN (0, 'loss') THEN 'loss' ELSE 'win' END AS TEXT)
{{- end}}

CREATE VIEW position_values (
  -- A row for each rule and position. To filter by value, use positions_by_value.
  rule,        -- the rule in force
  position_id, -- positions.id
  heaps,       -- as in positions
  heap_count,  -- as in positions
  counters,    -- as in positions
  nim_sum,     -- as in positions
  value,       -- the Grundy value, NULL where the rule has none
  outcome      -- win or loss, for the player about to move
) AS
SELECT r.name, p.id, p.heaps, p.heap_count, p.counters, p.nim_sum,
  {{template "value" cell "r.name" "p"}}
FROM positions p, rules r{{if .Partial}}
WHERE r.name = '{{index .Rules 0}}'{{end}};

CREATE VIEW positions_by_value (
  -- From a value to its positions, through an index. Filter it directly by rule
  -- and value: in a join it is built whole.
  rule,        -- the rule in force
  value,       -- the Grundy value. A rule that has none lists its losses alone, as 0
  position_id, -- positions.id
  heaps,       -- as in positions
  heap_count,  -- as in positions
  counters,    -- as in positions
  nim_sum      -- as in positions
) AS
{{- range $i, $rule := listed}}
{{- if $i}}
UNION ALL{{end}}
SELECT CAST('{{.Name}}' AS TEXT),
{{- if not .HasValues}} CAST(0 AS INTEGER){{else if viaNimSum .}} g.value{{else}} p.{{.Name}}{{end -}}
, p.id, p.heaps, p.heap_count, p.counters, p.nim_sum
{{if not .HasValues -}}
FROM positions p WHERE p.{{.Name}} = 'loss'
{{- else if viaNimSum . -}}
FROM value_groups g CROSS JOIN positions p
WHERE g.rule = '{{.Name}}' AND p.nim_sum = g.nim_sum AND +p.{{.Name}} = g.value
{{- else -}}
FROM positions p
{{- end}}
{{- end}};
{{if not .Coordinates}}
CREATE VIEW position_heaps (
  -- A row for each heap size in a position.
  position_id, -- positions.id
  size,        -- counters in the heap
  copies       -- heaps of this size
) AS
SELECT p.id,
  CAST({{template "heap" "s.slot"}} AS INTEGER),
  -- s is the last slot of this size, so count back to the first.
  CAST(s.slot + 1 - CASE {{template "heap" "s.slot"}}{{range slots}} WHEN p.h{{.}} THEN {{.}}{{end}} END AS INTEGER)
FROM positions p, heap_slots s
WHERE s.slot <= p.heap_count
  AND {{template "heap" "s.slot"}}
    > {{template "heap" "s.slot + 1"}};
{{if .MovesDerived}}
CREATE VIEW moves (
  -- Each distinct ordinary move once, derived from the heaps. Filter it by from_id.
  from_id, -- the position before
  to_id    -- the position after
) AS
SELECT p.id, CAST((
  -- Lowering slot s to v leaves the slots before s alone. From s on, slot j
  -- holds max(h[j+1], min(h[j], v)).
  SELECT sum(w.weight) FROM heap_slots j CROSS JOIN id_weights w
  WHERE j.slot <= p.heap_count AND w.slot = j.slot AND w.size = CASE WHEN j.slot < s.slot
    THEN {{template "heap" "j.slot"}}
    ELSE max({{template "heap" "j.slot + 1"}},
         min({{template "heap" "j.slot"}}, v.size)) END
  ) AS INTEGER)
FROM positions p, heap_slots s, heap_values v
WHERE s.slot <= p.heap_count
  -- Of equal heaps, only the last is played.
  AND {{template "heap" "s.slot"}}
    > {{template "heap" "s.slot + 1"}}
  AND v.size < {{template "heap" "s.slot"}}
  {{template "forwards"}};
{{end}}{{end}}
CREATE VIEW options (
  -- Every legal turn, the pass included. Filter it by position_id or heaps.
{{- if .Partial}}
  -- Empty, because this file is partial.
{{- end}}
  rule,        -- the rule in force
  position_id, -- the position before
  heaps,       -- its heaps, or its state
  kind,        -- move or pass
  to_rule,     -- the rule in force afterwards
  to_id,       -- the position afterwards
  to_heaps,    -- its heaps, or its state
  to_value,    -- its Grundy value, NULL where to_rule has none
  to_outcome   -- win or loss, for the player who moves next
) AS
SELECT s.rule, p.id, p.heaps, s.kind, s.to_rule, t.id, t.heaps,
  {{template "value" cell "s.to_rule" "t"}}
FROM positions p, rule_steps s, positions t
WHERE {{if .Partial}}0 AND {{end}}t.id IN (
  SELECT m.to_id FROM moves m WHERE s.kind = 'move' AND m.from_id = p.id
  UNION ALL
  SELECT p.id WHERE s.kind = 'pass' AND CASE s.legal
    WHEN 'while_move' THEN EXISTS (SELECT 1 FROM moves m WHERE m.from_id = p.id)
    WHEN 'while_nonempty' THEN p.counters > 0
{{- if .HasMayPass}}
    WHEN 'may_pass' THEN p.may_pass
{{- end}}
    {{/* The first formats have no other legality, and keep their released text. */ -}}
    {{if lt .Format 6}}ELSE{{else}}WHEN 'always' THEN{{end}} 1 END)
  {{template "forwards"}};
