def seeds():
    push_to_talk = [0, 0, 1, 200, 2, 0, 10, 0, 3, 9, 4, 0, 10, 0]
    endpointer = [6, 6, 7, 13, 8, 255, 0, 101, 1, 255, 1, 255, 5, 0, 9, 99]
    other_methods = ([11, method, *push_to_talk] for method in range(5))
    return [*map(bytes, (push_to_talk, endpointer, *other_methods))]
