-- The smallest board that tells two positions apart.
--
-- A company is a board that is added to both positions. The answer is the
-- smallest company that gives them different values, or 0 if their values differ
-- already. A company is tried only if both sums are within the file's bounds, so
-- an empty answer does not prove that there is none.
--
-- argument a (position): the first position
-- argument b (position): the second position
-- option rule (rule): the pass rule
-- needs: values
-- needs: heaps
-- needs: sums
-- depends: bounds
-- gives: company
-- empty under: rules where the nim-sum fixes the value
-- empty: No company within these bounds tells them apart.

WITH RECURSIVE chosen(rule) AS (
  -- The given rule, or the file's default: own, or else restrictive, or else the first that it was built for.
  SELECT coalesce(nullif(:rule, ''), CASE
    WHEN instr(list, ',own,') THEN 'own'
    WHEN instr(list, ',restrictive,') THEN 'restrictive'
    ELSE substr(list, 2, instr(substr(list, 2), ',') - 1) END)
  FROM (SELECT ',' || value || ',' AS list FROM dataset WHERE key = 'rules')
),
-- The numbers in each text, and a 0. There are none unless it is heaps separated by + or spaces.
typed(side, text) AS (VALUES ('a', :a), ('b', :b)),
word(side, size, rest) AS (
  SELECT side, 0, ltrim(replace(text, '+', ' ')) FROM typed
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
  UNION ALL
  SELECT side, CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- Slot 1 is the largest. No two words of a text have the same rest, so that breaks ties.
heap AS (
  SELECT w.side, w.size, count(*) AS slot
  FROM word w JOIN word o ON o.side = w.side AND (o.size, o.rest) >= (w.size, w.rest) GROUP BY w.side, w.rest
),
-- The weights of the heaps add up to the id of the position, if each has one.
board AS (
  SELECT asked.side, p.id, p.heap_count, p.counters
  FROM (SELECT side, sum(weight) AS id FROM heap LEFT JOIN id_weights USING (slot, size)
        GROUP BY side HAVING min(weight NOTNULL OR size = 0)) asked
  CROSS JOIN positions p ON p.id = asked.id
),
room(heaps, counters) AS (
  SELECT (SELECT max(slot) FROM heap_slots) - max(heap_count),
         coalesce((SELECT CAST(value AS INTEGER) FROM dataset WHERE key = 'max_counters'), 1e9) - max(counters)
  FROM board
),
-- Each company, with the ids of the two sums. It grows by one heap, no larger than
-- its last. In a sum that heap takes a slot, and pushes each smaller heap one on.
company(id, heaps, slot, size, counters, id_a, id_b) AS (
  SELECT 0, '', 0, 1e9, 0, a.id, b.id FROM board a, board b
  WHERE a.side = 'a' AND b.side = 'b' AND a.id <> b.id
    AND NOT EXISTS (SELECT 1 FROM dataset WHERE key = 'max_value' OR key = 'defines' AND value <> 'leaves')
  UNION ALL
  SELECT c.id + w.weight, '+' || w.size || c.heaps, w.slot, w.size, c.counters + w.size,
    id_a + (SELECT weight FROM id_weights WHERE size = w.size
            AND slot = w.slot + (SELECT count(*) FROM heap WHERE side = 'a' AND heap.size >= w.size))
         + (SELECT coalesce(sum(after.weight - before.weight), 0) FROM heap h
            CROSS JOIN id_weights before ON before.slot = h.slot + w.slot - 1 AND before.size = h.size
            CROSS JOIN id_weights after ON after.slot = h.slot + w.slot AND after.size = h.size
            WHERE side = 'a' AND h.size < w.size),
    id_b + (SELECT weight FROM id_weights WHERE size = w.size
            AND slot = w.slot + (SELECT count(*) FROM heap WHERE side = 'b' AND heap.size >= w.size))
         + (SELECT coalesce(sum(after.weight - before.weight), 0) FROM heap h
            CROSS JOIN id_weights before ON before.slot = h.slot + w.slot - 1 AND before.size = h.size
            CROSS JOIN id_weights after ON after.slot = h.slot + w.slot AND after.size = h.size
            WHERE side = 'b' AND h.size < w.size)
  FROM company c CROSS JOIN id_weights w ON w.slot = c.slot + 1
  WHERE c.slot < (SELECT heaps FROM room) AND w.size BETWEEN 1 AND min(c.size, (SELECT counters FROM room) - c.counters)
)
SELECT coalesce(nullif(substr(c.heaps, 2), ''), '0') AS company, a.value AS value_a, b.value AS value_b
FROM company c
CROSS JOIN position_values a ON a.position_id = id_a AND a.rule = (SELECT rule FROM chosen)
CROSS JOIN position_values b ON b.position_id = id_b AND b.rule = a.rule
WHERE a.value <> b.value
ORDER BY c.id LIMIT 1;
