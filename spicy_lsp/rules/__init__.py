"""One file for each rule: its documentation, its check and its fixes."""
