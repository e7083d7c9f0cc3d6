-- The backward question for known heaps: which heap to add to give them a value.
--
-- There is always exactly one such heap, and it may be 0. The column heaps is the
-- whole board. Either the value or the largest of the known heaps may have any
-- size.
--
-- argument heaps (position): the known heaps, such as 2+5, or 0 for none
-- argument value (value): the Grundy value
-- option rule (rule): the pass rule
-- gives: missing heap
-- holds: This is exact, in nim under RULE: no other heap gives that value.

-- The numbers in the text, and a 0. There are none unless it is heaps separated by + or spaces.
WITH RECURSIVE word(size, rest) AS (
  SELECT 0, ltrim(replace(text, '+', ' ')) FROM (SELECT :heaps AS text)
  WHERE text NOT GLOB '*[^0-9+ ]*' AND text NOT GLOB '*[0-9] 0[0-9]*'
    AND '+' || replace(text, ' ', '') || '+' NOT GLOB '*++*'
    AND :value <> '' AND :value NOT GLOB '*[^0-9]*' AND coalesce(:rule, '') IN ('', 'restrictive', 'nonempty')
  UNION ALL
  SELECT CAST(rest AS INTEGER), ltrim(ltrim(rest, '0123456789')) FROM word WHERE rest <> ''
),
-- A board is worth a value exactly when it loses with one more heap of that size. So the heap that is sought is
-- the value of the known heaps beside a heap of the value. No word has the rest '+', so rest breaks ties.
beside(size, rest) AS (SELECT size, rest FROM word UNION ALL SELECT CAST(:value AS INTEGER), '+' FROM word GROUP BY 'all'),
largest(n, rest) AS (SELECT size, rest FROM beside ORDER BY size DESC LIMIT 1),
-- The other heaps, as they are stored. The LIMIT keeps SQLite from dropping the order.
asked(fixed) AS (
  SELECT coalesce(group_concat(nullif(size, 0), '+'), '0')
  FROM (SELECT size FROM beside WHERE rest <> (SELECT rest FROM largest) ORDER BY size LIMIT -1)
),
-- Past the preperiod, a heap is as far from its value as its match in the first period.
sought(size) AS (
  SELECT n + v.value - v.heap
  FROM largest, asked CROSS JOIN sheets s USING (fixed) CROSS JOIN sheet_values v ON v.fixed = s.fixed
    AND v.heap = CASE WHEN n > preperiod THEN preperiod + (n - preperiod) % period ELSE n END
  WHERE n < 1e18
)
SELECT size AS heap, (
  SELECT coalesce(group_concat(nullif(size, 0), '+'), '0')
  FROM (SELECT size FROM (SELECT size FROM word UNION ALL SELECT size FROM sought) ORDER BY size LIMIT -1)) AS heaps
FROM sought;
