from .checking import check
