# The official scorer of captions. Its tokenizer is a Java program.
command -v java >/dev/null || from_debian default-jre-headless
# Without pycocotools, which its metrics do not use.
from_pypi python --no-deps pycocoevalcap==1.2
