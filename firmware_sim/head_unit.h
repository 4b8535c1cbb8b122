/* A head unit's speech task. Events and 10 ms blocks of audio come in over the vehicle bus, and the
 * driver's list goes out to the display. Each file in programs/ is one firmware around it. */
#ifndef HEAD_UNIT_H
#define HEAD_UNIT_H

#include "board.h"
#include "display.h"
#include "grapheme.h"
#include "meter.h"

/* Each is followed by a number, and some by that many bytes. A program may add its own. */
enum event {
    AUDIO = 'A',  /* bytes: one block */
    LISTEN = 'L', /* the endpointer finds the utterance */
    PRESS = 'P',  /* push-to-talk */
    RELEASE = 'R',
    CANCEL = 'C',
    DROPPED = 'D', /* number: samples */
    RATE = 'S',    /* number: hertz */
    IDLE = 'I'     /* time to spare */
};

typedef struct {
    void (*handle)(uint32_t event, uint32_t number); /* the program's own events */
    /* An utterance has ended. Fetch the results, call meter_show(cause), show them, and end with
     * show_decision. */
    void (*show)(const char *cause);
    void (*after_event)(void); /* may be NULL */
} program;

extern gr_model model; /* in place in flash */
extern gr_recognizer *recognizer;

void open_recognizer(void *arena, size_t size, const gr_config *config);

/* Until the bus closes. Returns the exit status. */
int serve(const program *firmware);

/* Ends the firmware if the status is an error. */
void check(gr_status status);

void receive(void *data, uint32_t size, uint32_t room);

/* Receives an image to the next free place in the board's storage, where it stays. */
const void *receive_image(uint32_t size);

bool is_listening(void);

/* A `show` for the names that gr_results gives. */
void show_names(const gr_list *lists, const char *cause);

void show_result(const char *kind, const gr_list *list, const gr_result *result);
void show_decision(gr_decision decision);

#endif
