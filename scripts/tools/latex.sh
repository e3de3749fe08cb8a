# pdflatex with booktabs, which compiles the tables of a report.
from_debian texlive-latex-base texlive-latex-recommended
