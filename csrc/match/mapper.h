/* The mapper's inputs, for methods that hold one. */
#ifndef GR_MAPPER_H
#define GR_MAPPER_H

#include "match/distance.h"
#include "match/lattice.h"

/* Each sets the input for gr_distance_search. Labels that are no graphemes are passed over. */
gr_status gr_distance_to_chain(gr_distance *distance, const gr_edits *edits, gr_bytes labels);
gr_status gr_distance_to_lattice(gr_distance *distance, const gr_edits *edits,
                                 const gr_lattice_reader *at, uint32_t frame_count);

#endif
