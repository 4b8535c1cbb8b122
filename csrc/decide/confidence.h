/* How likely it is that the first name is right, judged from how the search went. */
#ifndef GR_CONFIDENCE_H
#define GR_CONFIDENCE_H

#include "search/names.h"

/* Each in Q8: costs in nats, and all else as a natural logarithm unless it says otherwise. */
typedef enum {
    GR_FEATURE_GAP,            /* from the name to a free grapheme loop; ln(1 + nats) */
    GR_FEATURE_GAP_A_GRAPHEME, /* the same for each of the name's graphemes */
    GR_FEATURE_DROP,           /* to the next name that sounds different */
    GR_FEATURE_STABILITY,      /* the probability of the names that sound the same; plain */
    GR_FEATURE_UNFINISHED,     /* from the name to the best token, which may be inside a name */
    GR_FEATURE_DOUBT,          /* the loop's own cost for each grapheme that it heard */
    GR_FEATURE_GRAPHEMES,      /* of the name */
    GR_FEATURE_HEARD,          /* by the loop */
    GR_FEATURE_DURATION,       /* frames for each of the name's graphemes */
    GR_FEATURE_DENSITY,        /* tokens in a frame, on average */
    GR_FEATURE_END_DENSITY,
    GR_FEATURE_LIST_SIZE,
    GR_FEATURE_SCORE,   /* -ln P(name | audio) for each frame of speech */
    GR_FEATURE_SPREAD,  /* how much likelier all paths of the loop are than its best one */
    GR_FEATURE_NET_GAP, /* the gap less that spread; signed */
    GR_FEATURE_COUNT
} gr_feature;

typedef struct {
    int32_t frames;
    int32_t tokens;
    int32_t doubt;
    int32_t spread;
} gr_tally;

#define GR_MAX_CHAIN 120U

/* What the frames of an utterance add up to. */
typedef struct {
    uint32_t loop_cost; /* wraps round, as the search's offset does */
    uint32_t last_heard;
    uint32_t heard_count;
    /* These count from the first grapheme heard, and as of the last, so that silence is left out.
     */
    gr_tally running;
    gr_tally spoken;
    uint32_t chain_length;
    uint8_t chain[GR_MAX_CHAIN]; /* the first labels of the free loop */
} gr_evidence;

void gr_evidence_add(gr_evidence *evidence, const gr_costs *costs, const gr_viterbi *search);

/* What a method has found. */
typedef struct {
    const gr_result *results; /* the best first, with probabilities; valid until the next frame */
    uint32_t count;
    uint32_t graphemes;       /* that were said, if the first is right */
    uint32_t other_graphemes; /* that were said besides, in a phrase round the name */
    uint32_t choices;         /* how many names could have come */
    int32_t gap;         /* how much worse the first explains the audio than the free loop does */
    int32_t shortfall;   /* from the first to the best path, which may be inside a name */
    uint32_t classifier; /* the tag of the method's own section in the model; 0 for the tree's */
    bool is_completed;   /* the first's end was not said, so others at its cost are no namesakes */
} gr_claim;

/* `gap` and `shortfall` where a result's cost is the sum of unit costs and its prior. */
int32_t gr_gap_to_loop(const gr_evidence *evidence, const gr_result *result);
int32_t gr_shortfall(const gr_viterbi *search, const gr_claim *claim);

/* The claim has at least one result. */
void gr_features_of(const gr_evidence *evidence, const gr_claim *claim, int32_t *features_q8);

gr_decision gr_judge(const void *image, const gr_evidence *evidence, const gr_claim *claim);

#endif
