"""From a reported mistake to a promoted model. See docs/review.md."""
