"""How statements reach the database."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar, cast

from sqlalchemy import Boolean, ClauseElement, ColumnElement, Connection, Dialect, Executable, Table
from sqlalchemy import bindparam as bind
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from app.store.hub import Notice, Topic

Row = TypeVar("Row")
Values = dict[str, Any]


class Prepared:
    """A hot statement. It is compiled once and run on the driver's cursor, at a fifth of the usual cost."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, Values]] = {}

    def compiled(self, dialect: Dialect) -> tuple[str, Values]:
        if dialect.name not in self._compiled:
            compiled = self._statement.compile(dialect=dialect)
            constants = {name: value for name, value in (compiled.params or {}).items() if value is not None}
            self._compiled[dialect.name] = str(compiled), constants
        return self._compiled[dialect.name]


class Tx:
    """What a query function gets: a connection, which in a write is inside a transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.notices: set[Notice] = set()
        self._dialect = connection.dialect
        self._cursor = connection.connection.cursor()

    def notify(self, topic: Topic, detail: int = 0) -> None:
        """Wake the topic's listeners, on every replica, once this commits."""
        self.notices.add((topic, detail))

    def command(self, sql: str, *parameters: Any) -> None:
        self._cursor.execute(sql, *parameters)

    def fetch(self, prepared: Prepared, **values: Any) -> Sequence[Any]:
        return list(self.stream(prepared, **values))

    def stream(self, prepared: Prepared, **values: Any) -> Iterable[Any]:
        """The rows, which must be used up before the next statement."""
        sql, constants = prepared.compiled(self._dialect)
        self._cursor.execute(sql, constants | values)
        return cast(Iterable[Any], self._cursor)

    def run_many(self, prepared: Prepared, rows: Sequence[Values]) -> None:
        self._cursor.executemany(prepared.compiled(self._dialect)[0], rows)

    def run(self, statement: Executable) -> int:
        """The number of rows changed."""
        return self.connection.execute(statement).rowcount

    def rows(self, statement: Executable) -> Sequence[Any]:
        return self.connection.execute(statement).all()

    def values(self, statement: Executable) -> list[Any]:
        return list(self.connection.scalars(statement))

    def value(self, statement: Executable) -> Any:
        return self.connection.scalar(statement)

    def all(self, model: type[Row], statement: Executable) -> list[Row]:
        """Plain rows with the model's attributes: building the models would cost more than the query."""
        return cast(list[Row], self.rows(statement))

    def first(self, model: type[Row], statement: Executable) -> Row | None:
        return next(iter(self.all(model, statement)), None)

    def insert(self, table: Table, rows: Iterable[Values]) -> None:
        for columns, alike in by_columns(rows).items():
            self.run_many(_insert(table, columns), alike)


def by_columns(rows: Iterable[Values]) -> Mapping[tuple[str, ...], list[Values]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row)].append(row)
    return groups


@cache
def _insert(table: Table, columns: tuple[str, ...]) -> Prepared:
    return Prepared(table.insert().inline().values({name: bind(name, None) for name in columns}))


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = True


@compiles(_Among, "sqlite")
def _among_on_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


@compiles(_Among, "postgresql")
def _among_on_postgresql(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY (translate({ids}, '[]', '{{}}')::bigint[])"


def id_list(ids: Iterable[int]) -> str:
    return json.dumps(list(ids))


def among(column: ColumnElement[Any], ids: Iterable[int] | None = None) -> ColumnElement[bool]:
    """IN, with one parameter for any number of ids. Without ids, it is the parameter `ids`, an `id_list`."""
    return _Among(column, bind("ids") if ids is None else id_list(ids)).as_comparison(1, 2)
