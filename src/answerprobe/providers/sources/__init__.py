"""Tell the pages that an answer cites from those that it only fetched."""
