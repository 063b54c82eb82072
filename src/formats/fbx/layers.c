/* A property's value at one moment, through all the layers that drive it. */
#include "formats/fbx/rotations.h"
#include "formats/fbx/stacks.h"

mr_fbx_animated mr_fbx_animated_property(const mr_fbx *fbx, const mr_fbx_stack *stack,
                                         mr_fbx_object *object, mr_bytes name, double otherwise)
{
    mr_fbx_property given = mr_fbx_get_named(fbx, object, name);
    mr_fbx_animated property = {.driver = stack ? mr_fbx_driver_of(stack, object, name) : NULL};
    for (int at = 0; at < 3; at++)
        property.rest[at] = at < given.count ? given.numbers[at] : otherwise;
    if (property.driver)
        property.driver->is_used = true;
    return property;
}

static void sample(const mr_fbx_driver *driver, const double rest[3], double ticks, double value[3])
{
    for (int at = 0; at < 3; at++)
        value[at] = driver->curves[at]             ? mr_fbx_curve_value(driver->curves[at], ticks)
                    : isnan(driver->constants[at]) ? rest[at]
                                                   : driver->constants[at];
}

static double weight_of(const mr_fbx_layer *layer, double ticks)
{
    double percent[3] = {layer->weight};
    if (layer->weight_driver)
        sample(layer->weight_driver, (const double[3]){layer->weight}, ticks, percent);
    return MR_CLAMP(percent[0] / 100, 0, 1);
}

static double signed_power(double base, double exponent)
{
    return exponent > 0 ? copysign(pow(fabs(base), exponent), base) : 1;
}

static void compose_angles(bool adds, int order, double weight, const double own[3],
                           double value[3])
{
    order = adds ? order : MR_FBX_XYZ;
    mr_fbx_turn below = mr_fbx_turn_from_euler(value, order),
                above = mr_fbx_turn_from_euler(own, order);
    mr_fbx_euler_from_turn(
        adds ? mr_fbx_join_turns(below, mr_fbx_mix_turns(MR_FBX_NO_TURN, above, weight))
             : mr_fbx_mix_turns(below, above, weight),
        order, value);
}

static void blend(const mr_fbx_animated *property, const mr_fbx_layer *layer, double weight,
                  const double own[3], double value[3])
{
    bool adds = layer->mode == MR_FBX_ADDS;
    double kept = adds ? 1 : 1 - weight;
    if (property->meaning == MR_FBX_ANGLES && layer->composes_rotation) {
        compose_angles(adds, property->order, weight, own, value);
        return;
    }
    for (int at = 0; at < 3; at++)
        value[at] = property->meaning == MR_FBX_FACTORS && layer->composes_scale
                        ? signed_power(value[at], kept) * signed_power(own[at], weight)
                        : kept * value[at] + weight * own[at];
}

void mr_fbx_evaluate(const mr_fbx_animated *property, double ticks, double value[3])
{
    memcpy(value, property->rest, sizeof property->rest);
    for (const mr_fbx_driver *driver = property->driver; driver; driver = driver->above) {
        const mr_fbx_layer *layer = driver->layer;
        double own[3];
        sample(driver, property->rest, ticks, own);
        if (layer->is_first || layer->mode == MR_FBX_OVERRIDES)
            memcpy(value, own, sizeof own);
        else
            blend(property, layer, weight_of(layer, ticks), own, value);
    }
}

int mr_fbx_add_moments_of(mr_import *import, const mr_fbx_animated *property,
                          mr_fbx_moments *moments)
{
    int count = 0;
    for (const mr_fbx_driver *driver = property->driver; driver; driver = driver->above, count++) {
        const mr_fbx_driver *weight = driver->layer->weight_driver;
        for (int at = 0; at < 4; at++) {
            const mr_fbx_curve *curve = at < 3   ? driver->curves[at]
                                        : weight ? weight->curves[0]
                                                 : NULL;
            if (curve && !mr_fbx_add_moments(import, curve, moments))
                return MR_NONE;
        }
    }
    return count;
}

bool mr_fbx_departs_from(const mr_fbx_driver *driver, const double rest[3])
{
    for (; driver; driver = driver->above) {
        for (int at = 0; at < 3; at++) {
            const mr_fbx_curve *curve = driver->curves[at];
            double low = curve ? curve->lowest : driver->constants[at],
                   high = curve ? curve->highest : low, margin = 1e-5 * fmax(fabs(rest[at]), 1);
            bool adds = !driver->layer->is_first && driver->layer->mode == MR_FBX_ADDS;
            if (low < rest[at] - margin || high > rest[at] + margin || (adds && rest[at] != 0))
                return true;
        }
    }
    return false;
}
