def seeds():
    lines = [
        "Dr. Müller, Anna\tMama|Mutti\nÇelik 2\nMUELLER STR.\n😀\n",
        "Frankfurt (Oder)\nHof a.d. Saale\nStraße des 17. Juni\nWDR 4\nRadio 91,2\nTSV 1860\n",
        "Иван Петров\n" + "Sch-" * 60 + "\nA. B. C. 12345678901 ue\n",
    ]
    return [text.encode() for text in lines]
