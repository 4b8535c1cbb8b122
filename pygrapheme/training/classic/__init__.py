"""The paper's acoustic model: MFCC features and semi-continuous HMMs (csrc/acoustic/classic.h)."""
