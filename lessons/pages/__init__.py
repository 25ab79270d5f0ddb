"""What the pages say around their cards, for every host that has pages. A host lays it out."""
