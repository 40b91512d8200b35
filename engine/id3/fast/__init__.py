"""The search for the best questions, made fast. It finds just what the formulas in `scores` would.

Every cell is packed into one integer, its key. From the high bits to the low:

    node | code | class | place

`code` is a category, or the rank of a number among its column's; the highest code means missing.
Sorting a column's keys therefore lines up the rows of every node by value, all at once, and counting
equal keys gives every node's table of category against class. A quantity has no class bits.
The nodes are in order already, so they need only be told apart within each of the `stretches` that are sorted.

Unweighted classes need nothing more, and `thresholds` and `leaders` score them from the keys alone. For
weights and quantities, `summed_thresholds` adds `place`, the row's position in its node, to look up its amounts.
"""
