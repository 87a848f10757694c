include "dialects/ta/ExpressionOps.td"
include "dialects/ta/TensorOps.td"
include "dialects/ta/EffectOps.td"
include "dialects/ta/GradientOps.td"
