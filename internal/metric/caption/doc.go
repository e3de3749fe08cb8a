// Package caption scores captions against references with BLEU-4, ROUGE-L and CIDEr-D, and gives
// the figures of pycocoevalcap 1.2, the official scorer of COCO, VATEX and YouCook2.
//
// The metrics take the tokens of [Tokenize]. A caption without references scores 0.
package caption
