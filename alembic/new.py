"""Write the migration from the last one to the tables as they are now: `python alembic/new.py "Add widgets"`."""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from alembic import command
from alembic.script import ScriptDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

import app.store
from app.store.connect import open_engine
from app.store.schema import migrate, migrations

for module in pkgutil.iter_modules(app.store.__path__):
    importlib.import_module(f"app.store.{module.name}")

with tempfile.TemporaryDirectory() as home:
    engine = open_engine(Path(home), None)
    migrate(engine)
    config = migrations()
    number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
    with engine.connect() as config.attributes["connection"]:
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
