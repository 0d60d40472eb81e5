"""What a placer is given: a circuit with its ties and peeks, as nets and the bars that tap them."""
