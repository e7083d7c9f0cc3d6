{{/* The extras of format 1, which a file may lack. This is a Go template over Meta. */}}
{{template "readme"}}
{{with answer "groups"}}
CREATE VIEW answer_groups (
  -- Which values share a nim-sum: the query groups, under the file's default rule.
  nim_sum,     -- as in positions
  positions,   -- how many have this nim-sum
  value_count, -- how many values they take
  value_set    -- those values
) AS
SELECT nim_sum, CAST(positions AS INTEGER), CAST(value_count AS INTEGER), CAST(value_set AS TEXT) FROM (
{{.}}
);
{{end}}{{with answer "witnesses"}}
CREATE VIEW answer_witnesses (
  -- The smallest pairs with one nim-sum and two values: the query witnesses, under the file's default rule.
  nim_sum, -- shared by the pair
  heaps_a, -- the smallest non-empty position with this nim-sum
  value_a, -- its value
  heaps_b, -- the smallest with another value
  value_b  -- its value
) AS
SELECT nim_sum, heaps_a, value_a, heaps_b, value_b FROM (
{{.}}
);
{{end}}{{with answer "clues"}}
CREATE VIEW answer_clues (
  -- What each value gives away about its positions: the query clues, under the file's default rule.
  value,         -- the Grundy value
  positions,     -- how many have it
  nim_sum_count, -- how many nim-sums they have
  nim_sum_set,   -- those nim-sums
  min_heaps,     -- the fewest heaps in any of them
  max_heaps,     -- the most heaps
  min_counters,  -- the fewest counters
  max_counters,  -- the most counters
  fixes          -- which of nim_sum, heap_count and counters the value settles, within the bounds
) AS
SELECT value, CAST(positions AS INTEGER), CAST(nim_sum_count AS INTEGER), CAST(nim_sum_set AS TEXT),
  CAST(min_heaps AS INTEGER), CAST(max_heaps AS INTEGER), min_counters, max_counters, CAST(fixes AS TEXT) FROM (
{{.}}
);
{{end}}{{with answer "losses"}}
CREATE VIEW answer_losses (
  -- The positions that the player to move loses: the query losses, under the file's default rule.
  heaps,      -- as in positions
  heap_count, -- as in positions
  counters,   -- as in positions
  nim_sum     -- as in positions
) AS
SELECT heaps, heap_count, counters, nim_sum FROM (
{{.}}
);
{{end}}{{if indexesHeaps}}
CREATE INDEX positions_heaps ON positions (heaps);
{{end}}
