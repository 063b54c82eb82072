/* Draws a model as a PNG. It compiles as C and as C++:
 *   cc example.c $(pkg-config --cflags --libs marrow) -o example
 *   ./example octopus.cmdl octopus.png */
#include <marrow.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: example MODEL PICTURE.png\n", stderr);
        return 2;
    }
    marrow_context *context = marrow_context_new();
    marrow_view *view = marrow_view_new();
    if (!context || !view)
        return 1;
    marrow_view_set_size(view, 320, 240);
    marrow_view_orbit(view, 30, 15);

    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    bool failed = marrow_model_load(context, argv[1], NULL, &model) ||
                  marrow_pose_new(context, model, &pose) ||
                  marrow_renderer_new(context, model, &renderer) ||
                  marrow_render(context, renderer, pose, view, &picture) ||
                  marrow_image_save(context, picture, argv[2]);

    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stderr);
    marrow_renderer_free(renderer);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_view_free(view);
    marrow_context_free(context);
    return failed;
}
