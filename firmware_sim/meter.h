/* Counts the instructions that the core spends, by stage. */
#ifndef METER_H
#define METER_H

void meter_start(void);

/* Shows the ticks since meter_start: in all, then in the front end, network, units and search. */
void meter_show(const char *kind);

#endif
