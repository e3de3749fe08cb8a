"""Prints pycocoevalcap's tokens and scores for a JSON file of clips, each a candidate and then its references."""

import json
import sys

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

with open(sys.argv[1], encoding="utf-8") as file:
    clips = json.load(file)

# The tokenizer looks ahead into the next caption, so the same one follows each.
padded = {i: [{"caption": text} for caption in clip for text in (caption, "A man")] for i, clip in enumerate(clips)}
tokens = {i: captions[::2] for i, captions in PTBTokenizer().tokenize(padded).items()}
candidates = {i: captions[:1] for i, captions in tokens.items()}
references = {i: captions[1:] for i, captions in tokens.items()}

corpus_bleu, bleu = Bleu(4).compute_score(references, candidates, verbose=0)
_, rouge = Rouge().compute_score(references, candidates)
_, cider = Cider().compute_score(references, candidates)
scored = [{"Tokens": tokens[i], "BLEU": bleu[3][i], "Rouge": rouge[i], "CIDEr": cider[i]} for i in tokens]
json.dump({"BLEU": corpus_bleu[3], "Clips": scored}, sys.stdout)
