# GNU time, with which the benchmarks measure memory.
from_debian time
