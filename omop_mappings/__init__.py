"""What source items mean, as CSV files. dbt loads them as seeds."""

from pathlib import Path

FOLDER = Path(__file__).parent
