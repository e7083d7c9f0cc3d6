-- The turns that win from one position.
--
-- They leave the opponent a loss, and are listed smallest first. A partial file
-- of Nim answers for any board within its bounds, stored or not.
--
-- argument heaps (position): the position, such as 1+2+7
-- option rule (rule): the pass rule
-- partial: nim
-- empty: No winning move: the player to move loses.

-- The heaps of the text, each with its slot, which is 1 for the largest. Their
-- weights add up to the id of the position.
WITH RECURSIVE heap(slot, size, rest) AS (
  SELECT length(:heaps) - length(replace(:heaps, '+', '')) + 2, NULL, :heaps || '+'
  UNION ALL
  SELECT slot - 1, CAST(rest AS INTEGER), substr(rest, instr(rest, '+') + 1) FROM heap WHERE slot > 1
),
-- The rest serves partial files, which have no options but hold every loss.
board AS (
  SELECT a.slot, a.size, coalesce(b.size, 0) AS below
  FROM heap a CROSS JOIN id_weights USING (slot, size) LEFT JOIN heap b ON b.slot = a.slot + 1
),
-- The nim-sum and the stored spelling of the board. XOR is (a | b) - (a & b).
folded(slot, nim_sum, counters, heaps) AS (
  SELECT slot, size, size, CAST(size AS TEXT) FROM board WHERE slot = 1
  UNION ALL
  SELECT b.slot, (nim_sum | b.size) - (nim_sum & b.size), counters + b.size, b.size || '+' || heaps
  FROM folded JOIN board b ON b.slot = folded.slot + 1 AND b.size > 0
),
-- One row if this is a partial file of Nim that covers the board and the rule.
covered AS (
  SELECT r.name AS rule, r.pass_legal, folded.nim_sum, folded.counters, folded.heaps
  FROM folded, rules r
  WHERE folded.heaps = CAST(:heaps AS TEXT)
    AND NOT EXISTS (SELECT 1 FROM board WHERE size < below)
    AND r.name = coalesce(nullif(:rule, ''), 'restrictive')
    AND r.name = (SELECT value FROM dataset WHERE key = 'rules')
    AND 'nim' = (SELECT value FROM dataset WHERE key = 'game')
    AND EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value')
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_counters' AND CAST(value AS INTEGER) < folded.counters)
)
SELECT kind, to_heaps, to_rule, heaps FROM (
  SELECT kind, to_heaps, to_rule, heaps, to_id
  FROM options
  WHERE position_id = (SELECT sum(weight) FROM heap CROSS JOIN id_weights USING (slot, size))
    AND heaps = CAST(:heaps AS TEXT)
    AND rule = coalesce(nullif(:rule, ''), 'restrictive')
    AND to_outcome = 'loss'
  UNION ALL
  -- Lower the last heap of each size to v, and look the result up.
  SELECT 'move', t.heaps, c.rule, c.heaps, t.position_id
  FROM covered c
  CROSS JOIN board s ON s.size > s.below
  CROSS JOIN heap_values v ON v.size < s.size
  CROSS JOIN position_values t ON t.rule = c.rule AND t.value = 0 AND t.position_id = (
    SELECT sum(w.weight) FROM board j CROSS JOIN id_weights w
    WHERE w.slot = j.slot
      AND w.size = CASE WHEN j.slot < s.slot THEN j.size ELSE max(j.below, min(j.size, v.size)) END)
  UNION ALL
  -- The pass leaves plain Nim, which is lost at nim-sum 0. No id is larger than this one.
  SELECT 'pass', heaps, 'plain', heaps, 9223372036854775807
  FROM covered
  WHERE nim_sum = 0 AND (pass_legal = 'always' OR pass_legal <> 'never' AND counters > 0)
)
ORDER BY to_id;
