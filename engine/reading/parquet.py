"""Parquet files."""

import pyarrow as pa

from engine.data.attribute import Kind
from engine.data.table import Column, Reason, Table, make_table, text_cells
from engine.errors import InputError, check_table_size
from engine.progress import in_parallel


def read_parquet(data: bytes) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        check_table_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"It is not a readable Parquet file; it may be cut off ({error}).") from None
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())

    def column(position: int) -> Column:
        name, cells = table.column_names[position], table.column(position)
        kind = Kind.CATEGORICAL if pa.types.is_dictionary(cells.type) else None
        order = cells.combine_chunks().dictionary.cast(pa.string()).to_pylist() if kind and cells.type.ordered else ()
        aside = Reason("a saved index", "A saved index.") if name in index else None
        return Column(name, _cells(cells), kind, aside=aside, order=tuple(order))

    return make_table(in_parallel(column, range(table.num_columns)))


def _cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return cells if cells.type == pa.float64() else cells.cast(pa.string())
    except pa.ArrowException:
        return text_cells([None if value is None else str(value) for value in cells.to_pylist()])
