def seeds():
    texts = ["der Hund ist rot", "a", "Dr. Müller-Lüdenscheid, 1999 St. (x) 3,5", "3. " * 40]
    return [text.encode() for text in texts]
