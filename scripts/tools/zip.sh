# Info-ZIP, which writes the archives that the tests read.
from_debian zip
