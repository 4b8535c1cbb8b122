/* Reads a directory image in place (docs/formats.md). Every index is checked as it is used. */
#ifndef GR_FIELDS_H
#define GR_FIELDS_H

#include "grapheme/directory.h"
#include "lexicon/list.h"

/* A run of items for each value. */
typedef struct {
    gr_numbers starts;
    gr_numbers items;
} gr_index;

typedef struct {
    uint32_t at;
    uint32_t end;
} gr_run;

/* A field's distinct cells are its values, which count from 0. */
typedef struct {
    gr_numbers values; /* by row */
    gr_index rows;
    gr_index handles; /* of the entries in the field's list */
    uint32_t value_count;
    bool lists_rows; /* its list has the directory's rows and priors; otherwise, the values */
} gr_field;

gr_run gr_index_run(const gr_index *index, uint32_t value);

gr_field gr_field_of(const gr_directory *directory, uint32_t field);

/* By row, in 1/GR_LIST_NAT. */
gr_numbers gr_directory_priors(const gr_directory *directory);

uint32_t gr_directory_id(const gr_directory *directory, uint32_t row);

#endif
