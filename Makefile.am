ACLOCAL_AMFLAGS = -I build-aux/m4
ARFLAGS = cr
AR_FLAGS = cr

warnings = -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wshadow -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wno-missing-field-initializers $(WERROR)

AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(DEPS_CFLAGS) $(XML_CFLAGS) $(CGLM_CFLAGS) \
	$(WEBP_CFLAGS) $(SDL2_CFLAGS) -DMODULE_FOLDER='"$(pkglibdir)"' $(SNDFILE_CFLAGS)
# Fused multiply-adds would make pictures differ between processors.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden $(warnings)

# ---- The library ----

include_HEADERS = src/marrow.h
lib_LTLIBRARIES = libmarrow.la
libmarrow_la_SOURCES =
libmarrow_la_LIBADD = libcore.la
# For a release that adds functions, raise the first and last numbers. None may be removed.
libmarrow_la_LDFLAGS = -version-info 2:0:1 -no-undefined -export-symbols-regex '^marrow_'

noinst_LTLIBRARIES = libcore.la libbaseline.la
libcore_la_LIBADD = libbaseline.la $(DEPS_LIBS)
libcore_la_SOURCES = \
	src/anim/bone_matching.c \
	src/anim/bone_matching.h \
	src/anim/borrow.c \
	src/anim/borrow.h \
	src/anim/clips.h \
	src/anim/console_materials.c \
	src/anim/copies.c \
	src/anim/curves.c \
	src/anim/curves.h \
	src/anim/for_console.c \
	src/anim/for_exchange.c \
	src/anim/loops.c \
	src/anim/loops.h \
	src/anim/map_motions.c \
	src/anim/map_motions.h \
	src/anim/material_clips.c \
	src/anim/material_clips.h \
	src/anim/mesh_switches.c \
	src/anim/reduce.c \
	src/anim/reduce.h \
	src/anim/resize.c \
	src/anim/retarget.c \
	src/anim/retarget.h \
	src/anim/rig.c \
	src/anim/rig.h \
	src/anim/rig_fit.c \
	src/anim/rig_fit.h \
	src/anim/sampling.c \
	src/anim/sampling.h \
	src/anim/standard_skeleton.c \
	src/anim/standard_skeleton.h \
	src/anim/trace.c \
	src/anim/trace.h \
	src/anim/visibility.c \
	src/base/algebra.c \
	src/base/algebra.h \
	src/base/base64.c \
	src/base/base64.h \
	src/base/bytes.h \
	src/base/common.h \
	src/base/context.c \
	src/base/context.h \
	src/base/cpu.c \
	src/base/cpu.h \
	src/base/json.c \
	src/base/json.h \
	src/base/ledger.c \
	src/base/ledger.h \
	src/base/library.c \
	src/base/library.h \
	src/base/map.c \
	src/base/map.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/messages.c \
	src/base/names.c \
	src/base/names.h \
	src/base/number.c \
	src/base/number.h \
	src/base/path.c \
	src/base/path.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/scan.h \
	src/base/simd.h \
	src/base/text.c \
	src/base/text.h \
	src/convert/bake.c \
	src/convert/bake_atlas.c \
	src/convert/bake_look.c \
	src/convert/bake_look.h \
	src/convert/bake_losses.c \
	src/convert/bake_losses.h \
	src/convert/bake_motion.c \
	src/convert/bake_motion.h \
	src/convert/bake_paint.c \
	src/convert/bake_texture.c \
	src/convert/baked_maps.c \
	src/convert/banner.c \
	src/convert/banner.h \
	src/convert/banner_file.c \
	src/convert/banner_view.c \
	src/convert/banner_view.h \
	src/convert/bind_pose.c \
	src/convert/clear_at_rest.c \
	src/convert/console_model.c \
	src/convert/driver.c \
	src/convert/driver.h \
	src/convert/earlier.c \
	src/convert/earlier.h \
	src/convert/exchange.c \
	src/convert/finish_choice.c \
	src/convert/finish_choice.h \
	src/convert/finish_plan.h \
	src/convert/finish_stages.c \
	src/convert/finish_tables.c \
	src/convert/finishes.c \
	src/convert/fit.h \
	src/convert/fit_materials.c \
	src/convert/fit_shapes.c \
	src/convert/fit_textures.c \
	src/convert/following.c \
	src/convert/following.h \
	src/convert/for_camera.c \
	src/convert/highlights.c \
	src/convert/highlights.h \
	src/convert/icon_file.c \
	src/convert/icon_pictures.c \
	src/convert/icon_settings.c \
	src/convert/icon_settings.h \
	src/convert/layers.c \
	src/convert/layers.h \
	src/convert/lights.c \
	src/convert/linear_skins.c \
	src/convert/losses.c \
	src/convert/made_tables.c \
	src/convert/made_tables.h \
	src/convert/menu_files.h \
	src/convert/menu_sound.c \
	src/convert/menu_sound.h \
	src/convert/merge_twins.c \
	src/convert/nearest.h \
	src/convert/nearest_maps.c \
	src/convert/nearest_motion.c \
	src/convert/nearest_paint.c \
	src/convert/nearest_pbr.c \
	src/convert/other_parts.c \
	src/convert/overlay.c \
	src/convert/overlay.h \
	src/convert/ready.c \
	src/convert/ready.h \
	src/convert/reflection_map.c \
	src/convert/rigid.c \
	src/convert/settings.c \
	src/convert/settings.h \
	src/convert/sharers.c \
	src/convert/sharers.h \
	src/convert/shells.c \
	src/convert/shells.h \
	src/convert/sound_file.c \
	src/convert/staging.c \
	src/convert/staging.h \
	src/convert/summary.c \
	src/convert/surface_survey.c \
	src/convert/surface_survey.h \
	src/convert/texture_folder.c \
	src/convert/texture_folder.h \
	src/convert/two_sided.c \
	src/edit/add_clips.c \
	src/edit/billboard.c \
	src/edit/bone_map.c \
	src/edit/bone_map.h \
	src/edit/build.c \
	src/edit/clip_donor.c \
	src/edit/clip_donor.h \
	src/edit/edit.h \
	src/edit/freeze.c \
	src/edit/freeze.h \
	src/edit/replace.c \
	src/edit/replace_clip.c \
	src/edit/resize.c \
	src/edit/upright.c \
	src/edit/upright.h \
	src/edit/variant.c \
	src/formats/banner_slots.c \
	src/formats/banner_slots.h \
	src/formats/cbmd/cbmd.c \
	src/formats/cbmd/cbmd.h \
	src/formats/cgfx/census.c \
	src/formats/cgfx/census.h \
	src/formats/cgfx/census_clips.c \
	src/formats/cgfx/census_materials.c \
	src/formats/cgfx/census_nodes.c \
	src/formats/cgfx/cgfx.h \
	src/formats/cgfx/container.c \
	src/formats/cgfx/hashes.c \
	src/formats/cgfx/layout.c \
	src/formats/cgfx/layout.h \
	src/formats/cgfx/layout_clips.h \
	src/formats/cgfx/layout_file.h \
	src/formats/cgfx/layout_groups.h \
	src/formats/cgfx/layout_material.h \
	src/formats/cgfx/layout_model.h \
	src/formats/cgfx/layout_scene.h \
	src/formats/cgfx/layout_texture.h \
	src/formats/cgfx/patch.c \
	src/formats/cgfx/patch_clips.c \
	src/formats/cgfx/patch_geometry.c \
	src/formats/cgfx/patch_groups.c \
	src/formats/cgfx/patch_materials.c \
	src/formats/cgfx/patcher.c \
	src/formats/cgfx/patcher.h \
	src/formats/cgfx/read.c \
	src/formats/cgfx/read_cameras.c \
	src/formats/cgfx/read_clips.c \
	src/formats/cgfx/read_curve.c \
	src/formats/cgfx/read_extras.c \
	src/formats/cgfx/read_lights.c \
	src/formats/cgfx/read_material.c \
	src/formats/cgfx/read_model.c \
	src/formats/cgfx/read_shape.c \
	src/formats/cgfx/read_texture.c \
	src/formats/cgfx/reader.h \
	src/formats/cgfx/record.c \
	src/formats/cgfx/record.h \
	src/formats/cgfx/repack.c \
	src/formats/cgfx/write.c \
	src/formats/cgfx/write_clips.c \
	src/formats/cgfx/write_environment.c \
	src/formats/cgfx/write_groups.c \
	src/formats/cgfx/write_material.c \
	src/formats/cgfx/write_model.c \
	src/formats/cgfx/write_shape.c \
	src/formats/cgfx/write_texture.c \
	src/formats/cgfx/writer.c \
	src/formats/cgfx/writer.h \
	src/formats/cmdl/cmdl.h \
	src/formats/cmdl/layout.c \
	src/formats/cmdl/layout.h \
	src/formats/cmdl/names.c \
	src/formats/cmdl/read.c \
	src/formats/cmdl/read_extras.c \
	src/formats/cmdl/read_fields.c \
	src/formats/cmdl/read_model.c \
	src/formats/cmdl/read_shape.c \
	src/formats/cmdl/read_tables.c \
	src/formats/cmdl/read_texture.c \
	src/formats/cmdl/reader.h \
	src/formats/cmdl/save.c \
	src/formats/cmdl/write.c \
	src/formats/cmdl/writer.c \
	src/formats/cmdl/writer.h \
	src/formats/cwav/cwav.h \
	src/formats/cwav/encodings.c \
	src/formats/cwav/layout.h \
	src/formats/cwav/read.c \
	src/formats/cwav/write.c \
	src/formats/dae/curves.c \
	src/formats/dae/dae.h \
	src/formats/dae/motion.h \
	src/formats/dae/playing.h \
	src/formats/dae/read.c \
	src/formats/dae/read_bindings.c \
	src/formats/dae/read_channels.c \
	src/formats/dae/read_clips.c \
	src/formats/dae/read_controllers.c \
	src/formats/dae/read_corners.c \
	src/formats/dae/read_geometry.c \
	src/formats/dae/read_holes.c \
	src/formats/dae/read_index.c \
	src/formats/dae/read_maps.c \
	src/formats/dae/read_materials.c \
	src/formats/dae/read_meshes.c \
	src/formats/dae/read_nodes.c \
	src/formats/dae/read_objects.c \
	src/formats/dae/read_samplers.c \
	src/formats/dae/read_sources.c \
	src/formats/dae/read_staging.c \
	src/formats/dae/read_takes.c \
	src/formats/dae/read_tangles.c \
	src/formats/dae/read_values.c \
	src/formats/dae/reader.h \
	src/formats/dae/transforms.c \
	src/formats/dae/write.c \
	src/formats/dae/write_clips.c \
	src/formats/dae/write_materials.c \
	src/formats/dae/write_meshes.c \
	src/formats/dae/write_scene.c \
	src/formats/dae/writer.c \
	src/formats/dae/writer.h \
	src/formats/exchange.c \
	src/formats/exchange.h \
	src/formats/export.c \
	src/formats/export.h \
	src/formats/fbx/arrays.c \
	src/formats/fbx/blend_shapes.c \
	src/formats/fbx/clips.c \
	src/formats/fbx/curves.c \
	src/formats/fbx/curves.h \
	src/formats/fbx/dialects.c \
	src/formats/fbx/dialects.h \
	src/formats/fbx/document.c \
	src/formats/fbx/document.h \
	src/formats/fbx/fbx.h \
	src/formats/fbx/geometry.c \
	src/formats/fbx/keys.c \
	src/formats/fbx/layers.c \
	src/formats/fbx/materials.c \
	src/formats/fbx/nodes.c \
	src/formats/fbx/objects.c \
	src/formats/fbx/omissions.c \
	src/formats/fbx/parse_binary.c \
	src/formats/fbx/parse_text.c \
	src/formats/fbx/physical.c \
	src/formats/fbx/properties.c \
	src/formats/fbx/read.c \
	src/formats/fbx/reader.h \
	src/formats/fbx/record.c \
	src/formats/fbx/record.h \
	src/formats/fbx/rotations.c \
	src/formats/fbx/rotations.h \
	src/formats/fbx/skins.c \
	src/formats/fbx/stacks.c \
	src/formats/fbx/stacks.h \
	src/formats/fbx/staging.c \
	src/formats/fbx/takes.c \
	src/formats/fbx/tangents.c \
	src/formats/fbx/text_values.c \
	src/formats/fbx/textures.c \
	src/formats/fbx/transforms.c \
	src/formats/finish.c \
	src/formats/finish.h \
	src/formats/format.h \
	src/formats/gltf/buffers.c \
	src/formats/gltf/builder.c \
	src/formats/gltf/builder.h \
	src/formats/gltf/document.c \
	src/formats/gltf/document.h \
	src/formats/gltf/extras.h \
	src/formats/gltf/format.h \
	src/formats/gltf/gltf.h \
	src/formats/gltf/pointers.c \
	src/formats/gltf/pointers.h \
	src/formats/gltf/read.c \
	src/formats/gltf/read_clips.c \
	src/formats/gltf/read_draco.c \
	src/formats/gltf/read_extensions.c \
	src/formats/gltf/read_extras.c \
	src/formats/gltf/read_images.c \
	src/formats/gltf/read_instances.c \
	src/formats/gltf/read_leftovers.c \
	src/formats/gltf/read_materials.c \
	src/formats/gltf/read_mesh_nodes.c \
	src/formats/gltf/read_meshes.c \
	src/formats/gltf/read_meshopt.c \
	src/formats/gltf/read_nodes.c \
	src/formats/gltf/read_staging.c \
	src/formats/gltf/read_variants.c \
	src/formats/gltf/shim_draco.h \
	src/formats/gltf/write.c \
	src/formats/gltf/write_clips.c \
	src/formats/gltf/write_extras.c \
	src/formats/gltf/write_instances.c \
	src/formats/gltf/write_materials.c \
	src/formats/gltf/write_meshes.c \
	src/formats/gltf/write_staging.c \
	src/formats/gltf/write_switches.c \
	src/formats/gltf/write_textures.c \
	src/formats/gltf/writer.h \
	src/formats/import/clips.c \
	src/formats/import/import.c \
	src/formats/import/import.h \
	src/formats/import/lines.c \
	src/formats/import/lines.h \
	src/formats/import/materials.c \
	src/formats/import/nodes.c \
	src/formats/import/opacity.c \
	src/formats/import/uv_sets.c \
	src/formats/import/words.c \
	src/formats/link.c \
	src/formats/load.c \
	src/formats/load.h \
	src/formats/neighbours.c \
	src/formats/obj/build.c \
	src/formats/obj/obj.h \
	src/formats/obj/read.c \
	src/formats/obj/read_geometry.c \
	src/formats/obj/read_libraries.c \
	src/formats/obj/read_maps.c \
	src/formats/obj/read_mtl.c \
	src/formats/obj/reader.h \
	src/formats/obj/write.c \
	src/formats/pica/combiner.c \
	src/formats/pica/commands.c \
	src/formats/pica/commands.h \
	src/formats/pica/lighting.c \
	src/formats/pica/output.c \
	src/formats/pica/registers.h \
	src/formats/pica/state.h \
	src/formats/pica/units.c \
	src/formats/pictures.c \
	src/formats/pictures.h \
	src/formats/ply/add_rows.c \
	src/formats/ply/build.c \
	src/formats/ply/ply.h \
	src/formats/ply/read.c \
	src/formats/ply/read_rows.c \
	src/formats/ply/reader.h \
	src/formats/scripts.c \
	src/formats/scripts.h \
	src/formats/smd/read.c \
	src/formats/smd/read_skeleton.c \
	src/formats/smd/read_triangles.c \
	src/formats/smd/reader.h \
	src/formats/smd/smd.h \
	src/formats/smd/write.c \
	src/formats/smd/write_skeleton.c \
	src/formats/smd/writer.h \
	src/formats/smdh/smdh.c \
	src/formats/smdh/smdh.h \
	src/formats/sound_checks.c \
	src/formats/sound_checks.h \
	src/formats/sounds/framing.c \
	src/formats/sounds/read.c \
	src/formats/sounds/sounds.h \
	src/formats/sounds/write_wav.c \
	src/formats/stl/read.c \
	src/formats/stl/read_binary.c \
	src/formats/stl/read_text.c \
	src/formats/stl/reader.h \
	src/formats/stl/stl.h \
	src/formats/table.c \
	src/formats/texture_queue.c \
	src/formats/texture_queue.h \
	src/formats/xml/content.c \
	src/formats/xml/content.h \
	src/formats/xml/decoder.c \
	src/formats/xml/decoder.h \
	src/formats/xml/libxml.c \
	src/formats/xml/libxml.h \
	src/formats/xml/xml.c \
	src/formats/xml/xml.h \
	src/graft/bones.c \
	src/graft/corners.c \
	src/graft/faces.c \
	src/graft/frozen.c \
	src/graft/graft.h \
	src/graft/hanging.c \
	src/graft/materials.c \
	src/graft/meshes.c \
	src/graft/names.c \
	src/graft/pictures.c \
	src/graft/pieces.c \
	src/graft/placement.c \
	src/graft/poses.c \
	src/graft/readings.c \
	src/graft/renumbering.c \
	src/graft/replace_geometry.c \
	src/graft/settle.c \
	src/graft/shapes.c \
	src/graft/shuffles.c \
	src/graft/storage.c \
	src/image/bc.c \
	src/image/bc.h \
	src/image/bmp.c \
	src/image/dds.c \
	src/image/etc1.c \
	src/image/etc1.h \
	src/image/exif.c \
	src/image/exif.h \
	src/image/gif.c \
	src/image/gif.h \
	src/image/gif_read.c \
	src/image/huffman.c \
	src/image/huffman.h \
	src/image/image.c \
	src/image/image.h \
	src/image/jpeg.c \
	src/image/jpeg.h \
	src/image/mip_chain.c \
	src/image/mip_chain.h \
	src/image/palette.c \
	src/image/palette.h \
	src/image/picture.c \
	src/image/picture.h \
	src/image/png.c \
	src/image/png.h \
	src/image/png_fast.c \
	src/image/png_fast.h \
	src/image/png_filter.c \
	src/image/png_filter.h \
	src/image/psd.c \
	src/image/radiance.c \
	src/image/radiance.h \
	src/image/raster.c \
	src/image/raster.h \
	src/image/resample.c \
	src/image/resample.h \
	src/image/sheet.c \
	src/image/stb.c \
	src/image/stb.h \
	src/image/texels.c \
	src/image/texels.h \
	src/image/tga.c \
	src/image/webp.c \
	src/image/webp.h \
	src/io/callback_store.c \
	src/io/commit.c \
	src/io/disk_store.c \
	src/io/encodings.c \
	src/io/encodings.h \
	src/io/find.c \
	src/io/find.h \
	src/io/guard.c \
	src/io/guard.h \
	src/io/input.c \
	src/io/input.h \
	src/io/leftovers.c \
	src/io/leftovers.h \
	src/io/output.c \
	src/io/output.h \
	src/io/output_set.c \
	src/io/output_set.h \
	src/io/pack_file.c \
	src/io/store.h \
	src/io/wrappers.c \
	src/io/wrappers.h \
	src/mesh/atlas.c \
	src/mesh/atlas.h \
	src/mesh/bone_space.c \
	src/mesh/bone_space.h \
	src/mesh/charts.c \
	src/mesh/charts.h \
	src/mesh/flatten.c \
	src/mesh/flatten.h \
	src/mesh/normals.c \
	src/mesh/optimize.c \
	src/mesh/optimize.h \
	src/mesh/part.c \
	src/mesh/part.h \
	src/mesh/places.c \
	src/mesh/places.h \
	src/mesh/polygons.c \
	src/mesh/polygons.h \
	src/mesh/rebuild.c \
	src/mesh/rebuild.h \
	src/mesh/split.c \
	src/mesh/split.h \
	src/mesh/spot.h \
	src/mesh/surface.c \
	src/mesh/surface.h \
	src/mesh/triangulate.c \
	src/mesh/triangulate.h \
	src/mesh/twins.c \
	src/mesh/twins.h \
	src/mesh/weights.c \
	src/model/banner_parts.c \
	src/model/banner_parts.h \
	src/model/binding.c \
	src/model/builder.c \
	src/model/builder.h \
	src/model/check.c \
	src/model/check.h \
	src/model/clip.c \
	src/model/clip.h \
	src/model/color.c \
	src/model/color.h \
	src/model/curve.c \
	src/model/curve.h \
	src/model/extras.h \
	src/model/icon.c \
	src/model/icon.h \
	src/model/icon_words.c \
	src/model/icon_words.h \
	src/model/light.h \
	src/model/material.c \
	src/model/material.h \
	src/model/model.c \
	src/model/model.h \
	src/model/origin.c \
	src/model/origin.h \
	src/model/overflow.c \
	src/model/overflow.h \
	src/model/pbr.c \
	src/model/pbr.h \
	src/model/shape.c \
	src/model/shape.h \
	src/model/sound.h \
	src/model/texture.c \
	src/model/texture.h \
	src/model/texture_uses.c \
	src/model/texture_uses.h \
	src/model/words.c \
	src/model/words.h \
	src/model/workload.c \
	src/model/workload.h \
	src/os/deadline.c \
	src/os/deadline.h \
	src/os/files.c \
	src/os/files.h \
	src/os/locale.c \
	src/os/locale.h \
	src/os/process.c \
	src/os/process.h \
	src/os/signals.c \
	src/os/signals.h \
	src/os/text.c \
	src/os/text.h \
	src/os/threads.c \
	src/os/threads.h \
	src/pose/bones.c \
	src/pose/bones.h \
	src/pose/camera.c \
	src/pose/camera.h \
	src/pose/channels.c \
	src/pose/channels.h \
	src/pose/dual.c \
	src/pose/dual.h \
	src/pose/edits.c \
	src/pose/file_camera.c \
	src/pose/file_camera.h \
	src/pose/player.h \
	src/pose/pose.c \
	src/pose/pose.h \
	src/pose/skin.c \
	src/pose/skin.h \
	src/pose/view.c \
	src/pose/view.h \
	src/render/bins.c \
	src/render/bins.h \
	src/render/cache.c \
	src/render/cache.h \
	src/render/clip.c \
	src/render/clip.h \
	src/render/cluster.c \
	src/render/cluster.h \
	src/render/combiner.c \
	src/render/combiner.h \
	src/render/debug_view.c \
	src/render/debug_view.h \
	src/render/draws.c \
	src/render/draws.h \
	src/render/emptiness.c \
	src/render/emptiness.h \
	src/render/environment.c \
	src/render/environment.h \
	src/render/eyes.c \
	src/render/eyes.h \
	src/render/frame.h \
	src/render/glass.c \
	src/render/glass.h \
	src/render/illumination.c \
	src/render/illumination.h \
	src/render/kernels.h \
	src/render/lighting.c \
	src/render/lighting.h \
	src/render/movie.c \
	src/render/painter.c \
	src/render/painter.h \
	src/render/probe.c \
	src/render/probe.h \
	src/render/program.c \
	src/render/program.h \
	src/render/renderer.c \
	src/render/renderer.h \
	src/render/sampler.c \
	src/render/sampler.h \
	src/render/sequence.c \
	src/render/sequence.h \
	src/render/shadings.c \
	src/render/shadow.c \
	src/render/shadow.h \
	src/render/skeleton.c \
	src/render/spot_shader.c \
	src/render/spot_shader.h \
	src/render/surface.c \
	src/render/surface.h \
	src/report/compare_clips.c \
	src/report/compare_corners.c \
	src/report/compare_materials.c \
	src/report/compare_menu.c \
	src/report/compare_models.c \
	src/report/compare_pbr.c \
	src/report/compare_pictures.c \
	src/report/compare_staging.c \
	src/report/compare_textures.c \
	src/report/comparison.h \
	src/report/difference.c \
	src/report/difference.h \
	src/report/nearest.c \
	src/report/outline.c \
	src/report/outline.h \
	src/report/pairing.c \
	src/report/report.c \
	src/report/report.h \
	src/report/report_html.c \
	src/report/report_json.c \
	src/report/report_junit.c \
	src/report/report_text.c \
	src/report/rules.c \
	src/report/rules.h \
	src/report/rules_banner.c \
	src/report/rules_console.c \
	src/report/rules_format.c \
	src/report/rules_menu.c \
	src/report/rules_reading.c \
	src/report/snapshot.c \
	src/report/snapshot.h \
	src/report/snapshot_clips.c \
	src/report/snapshot_shapes.c \
	src/report/tree_dot.c \
	src/report/tree_json.c \
	src/report/tree_menu.c \
	src/report/tree_surfaces.c \
	src/report/tree_text.c \
	src/report/validate.c \
	src/scene/chart.c \
	src/scene/forms.c \
	src/scene/forms.h \
	src/scene/group.c \
	src/scene/import.c \
	src/scene/instance.c \
	src/scene/instance.h \
	src/scene/joint.c \
	src/scene/keys.c \
	src/scene/keys.h \
	src/scene/layout.c \
	src/scene/layout.h \
	src/scene/library.c \
	src/scene/library.h \
	src/scene/lua/calls.c \
	src/scene/lua/drawing.c \
	src/scene/lua/host.h \
	src/scene/lua/limits.c \
	src/scene/lua/lists.c \
	src/scene/lua/logic.c \
	src/scene/lua/models.c \
	src/scene/lua/order.c \
	src/scene/lua/pattern.c \
	src/scene/lua/pattern.h \
	src/scene/lua/pens.c \
	src/scene/lua/puppets.c \
	src/scene/lua/sandbox.c \
	src/scene/lua/script.c \
	src/scene/lua/script.h \
	src/scene/lua/settings.c \
	src/scene/lua/strings.c \
	src/scene/lua/tasks.c \
	src/scene/lua/values.c \
	src/scene/lua/vectors.c \
	src/scene/motions.c \
	src/scene/paint.c \
	src/scene/pen.c \
	src/scene/player.c \
	src/scene/polygon.c \
	src/scene/primitives.c \
	src/scene/record.c \
	src/scene/run.h \
	src/scene/scene.c \
	src/scene/scene.h \
	src/scene/solids.c \
	src/scene/timeline.c \
	src/scene/timeline.h \
	src/scene/tints.c \
	src/scene/tints.h \
	src/scene/walk.c

# The kernels, once for each vector width. src/base/cpu.c checks for these same features.
kernel_sources = \
	src/image/kernels/etc1_encode.c \
	src/render/kernels/brdf.h \
	src/render/kernels/colors.h \
	src/render/kernels/combine.c \
	src/render/kernels/curves.h \
	src/render/kernels/fog.c \
	src/render/kernels/interpolate.c \
	src/render/kernels/layers.c \
	src/render/kernels/light.c \
	src/render/kernels/maps.c \
	src/render/kernels/merge.c \
	src/render/kernels/physical.c \
	src/render/kernels/raster.c \
	src/render/kernels/shade.c \
	src/render/kernels/shadows.c \
	src/render/kernels/spots.c \
	src/render/kernels/stages.h \
	src/render/kernels/surroundings.c \
	src/render/kernels/taps.h \
	src/render/kernels/texture.c \
	src/render/kernels/tile.c \
	src/render/kernels/triangles.c \
	src/render/kernels/vertices.c \
	src/render/kernels/visible.c

kernel_flags = $(AM_CFLAGS) -fwrapv -fno-tree-vectorize -Wno-psabi
libbaseline_la_SOURCES = $(kernel_sources)
libbaseline_la_CFLAGS = $(kernel_flags) -DMR_LANES=4 -DMR_KERNEL_SUFFIX=baseline
if X86_64
avx2_flags = -mavx2 -mbmi -mbmi2 -mpopcnt
noinst_LTLIBRARIES += libavx2.la libavx512.la
libcore_la_LIBADD += libavx2.la libavx512.la
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(kernel_flags) -DMR_LANES=8 -DMR_KERNEL_SUFFIX=avx2 $(avx2_flags)
libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(kernel_flags) -DMR_LANES=16 -DMR_KERNEL_SUFFIX=avx512 $(avx2_flags) \
	-mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512
endif

# ---- The command: linked with the library's objects, so that it runs from anywhere ----

bin_PROGRAMS = marrow
marrow_LDADD = libcore.la
marrow_SOURCES = \
	src/cli/arguments.c \
	src/cli/bannertool.c \
	src/cli/bannertool.h \
	src/cli/bannertool_flags.c \
	src/cli/batch.c \
	src/cli/cli.h \
	src/cli/convert.c \
	src/cli/diff.c \
	src/cli/documents.c \
	src/cli/flags.c \
	src/cli/formats.c \
	src/cli/help.c \
	src/cli/hints.c \
	src/cli/inputs.c \
	src/cli/main.c \
	src/cli/menu_flags.c \
	src/cli/messages.c \
	src/cli/names.c \
	src/cli/picture.c \
	src/cli/plan.c \
	src/cli/references.c \
	src/cli/render.c \
	src/cli/render_flags.c \
	src/cli/subject.c \
	src/cli/tree.c \
	src/cli/validate.c

if HAVE_SDL2
marrow_SOURCES += \
	src/cli/view/controls.c \
	src/cli/view/orbit.c \
	src/cli/view/run.c \
	src/cli/view/view.h \
	src/cli/view/viewer.c \
	src/cli/view/watch.c \
	src/cli/view/window.c
else
marrow_SOURCES += src/cli/view/absent.c
endif

# ---- Built on request: the program that makes the samples, and the benchmark ----

EXTRA_PROGRAMS = samples/make-samples
samples_make_samples_LDADD = libcore.la
samples_make_samples_SOURCES = \
	samples/source/hourglass.c \
	samples/source/main.c \
	samples/source/octopus.c \
	samples/source/samples.h \
	samples/source/windmill.c

if HAVE_OSMESA
EXTRA_PROGRAMS += bench/bench
bench_bench_CPPFLAGS = $(AM_CPPFLAGS) $(OSMESA_CFLAGS)
bench_bench_LDADD = libcore.la $(OSMESA_LIBS)
bench_bench_SOURCES = \
	bench/balloons.c \
	bench/batches.c \
	bench/bench.h \
	bench/binary_fbx.c \
	bench/chart.c \
	bench/converting.c \
	bench/ellipsoid.c \
	bench/etc1.c \
	bench/first_picture.c \
	bench/frames.c \
	bench/llvmpipe.c \
	bench/main.c \
	bench/measure.c \
	bench/physical_scenes.c \
	bench/physical_shader.c \
	bench/png.c \
	bench/readers.c \
	bench/reading.c \
	bench/scenes.c \
	bench/sequence.c \
	bench/shaders.c \
	bench/splitting.c \
	bench/targets.c
endif

CLEANFILES = $(EXTRA_PROGRAMS)

# ---- The module that unpacks Draco, and a link to it beside each program that may load it ----

if HAVE_DRACO
pkglib_LTLIBRARIES = marrow-draco.la
marrow_draco_la_SOURCES = src/formats/gltf/shim_draco.cpp
marrow_draco_la_CXXFLAGS = -std=c++17 -Wall -Wextra $(WERROR) $(DRACO_CFLAGS)
marrow_draco_la_LDFLAGS = -module -avoid-version -shared -no-undefined \
	-export-symbols-regex '^mr_draco_'
marrow_draco_la_LIBADD = $(DRACO_LIBS)

module_links = marrow-draco.so tests/marrow-draco.so tests/fuzz/marrow-draco.so
EXTRA_marrow_DEPENDENCIES = $(module_links)
CLEANFILES += $(module_links)
$(module_links): marrow-draco.la
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sf '$(abs_builddir)/.libs/marrow-draco.so' $@ && touch $@
endif

# It holds the folder that modules are installed in.
src/os/process.lo: config.status

include install/install.am
include tests/robustness.am

# ---- Tests ----

if HAVE_CHECK
check_PROGRAMS = tests/unit
tests_unit_CPPFLAGS = $(AM_CPPFLAGS) $(TEST_CFLAGS) -DSOURCE_FOLDER='"$(abs_srcdir)"' \
	-DBUILD_FOLDER='"$(abs_builddir)"' -DCOMPILER='"$(CC) $(CFLAGS)"'
tests_unit_LDADD = libcore.la libportable.la $(TEST_LIBS) $(XML_LIBS)
tests_unit_SOURCES = \
	tests/collada.h \
	tests/conversions.c \
	tests/exercise.c \
	tests/exercise.h \
	tests/fbx_text.c \
	tests/fbx_text.h \
	tests/figure.c \
	tests/figure.h \
	tests/json_schema.c \
	tests/layout_audit.c \
	tests/layout_audit.h \
	tests/looks.c \
	tests/looks.h \
	tests/main.c \
	tests/menu_files.c \
	tests/menu_files.h \
	tests/nearest.h \
	tests/patch_edits.c \
	tests/patch_edits.h \
	tests/random_scene.c \
	tests/random_scene.h \
	tests/scenes.c \
	tests/stage.c \
	tests/support.c \
	tests/support.h \
	tests/swatch.c \
	tests/swatch.h \
	tests/test_allocations.c \
	tests/test_baking.c \
	tests/test_banner_files.c \
	tests/test_banner_motion.c \
	tests/test_bannertool.c \
	tests/test_batches.c \
	tests/test_bone_matching.c \
	tests/test_cgfx.c \
	tests/test_cgfx_for_spica.c \
	tests/test_cgfx_structures.c \
	tests/test_clips.c \
	tests/test_collada.c \
	tests/test_collada_materials.c \
	tests/test_collada_motion.c \
	tests/test_combiner.c \
	tests/test_command.c \
	tests/test_comparing.c \
	tests/test_comparing_looks.c \
	tests/test_console_lights.c \
	tests/test_console_look.c \
	tests/test_console_motion.c \
	tests/test_conversion_faults.c \
	tests/test_converting.c \
	tests/test_converting_materials.c \
	tests/test_displays.c \
	tests/test_empty_pictures.c \
	tests/test_encodings.c \
	tests/test_environments.c \
	tests/test_faults.c \
	tests/test_fbx_clips.c \
	tests/test_fbx_faults.c \
	tests/test_fbx_nodes.c \
	tests/test_fbx_surfaces.c \
	tests/test_file_cameras.c \
	tests/test_gltf.c \
	tests/test_gltf_compression.c \
	tests/test_gltf_extras.c \
	tests/test_gltf_pointers.c \
	tests/test_gltf_staging.c \
	tests/test_icons.c \
	tests/test_inspecting.c \
	tests/test_installing.c \
	tests/test_jpeg.c \
	tests/test_lighting.c \
	tests/test_limits.c \
	tests/test_locales.c \
	tests/test_manual.c \
	tests/test_merging.c \
	tests/test_mesh_switches.c \
	tests/test_names.c \
	tests/test_nearest_layers.c \
	tests/test_nearest_motion.c \
	tests/test_nearest_pbr.c \
	tests/test_numbers.c \
	tests/test_obj.c \
	tests/test_outputs.c \
	tests/test_packing.c \
	tests/test_patching_clips.c \
	tests/test_patching_geometry.c \
	tests/test_patching_layout.c \
	tests/test_physical.c \
	tests/test_pica.c \
	tests/test_picture_uses.c \
	tests/test_pictures.c \
	tests/test_ply.c \
	tests/test_png.c \
	tests/test_posing.c \
	tests/test_properties.c \
	tests/test_rasterizing.c \
	tests/test_reading.c \
	tests/test_real_cgfx.c \
	tests/test_real_fbx.c \
	tests/test_real_files.c \
	tests/test_real_looks.c \
	tests/test_real_poses.c \
	tests/test_release_files.c \
	tests/test_release_interface.c \
	tests/test_replacing.c \
	tests/test_replacing_clips.c \
	tests/test_replacing_geometry.c \
	tests/test_retargeting.c \
	tests/test_rules.c \
	tests/test_sampling.c \
	tests/test_scene_arguments.c \
	tests/test_scene_library.c \
	tests/test_scene_models.c \
	tests/test_scene_motion.c \
	tests/test_scene_recording.c \
	tests/test_scene_safety.c \
	tests/test_scene_samples.c \
	tests/test_scene_time.c \
	tests/test_schemas.c \
	tests/test_shadows.c \
	tests/test_smd.c \
	tests/test_snapshots.c \
	tests/test_sounds.c \
	tests/test_sources.c \
	tests/test_stl.c \
	tests/test_texture_folders.c \
	tests/test_textures.c \
	tests/test_threads.c \
	tests/test_transparency.c \
	tests/test_triangulating.c \
	tests/test_twins.c \
	tests/test_validating.c \
	tests/test_window.c \
	tests/text_formats.h

# The widest kernels without intrinsics, so that any processor can check them.
check_LTLIBRARIES = libportable.la
libportable_la_SOURCES = $(kernel_sources)
libportable_la_CFLAGS = $(kernel_flags) -DMR_LANES=16 -DMR_KERNEL_SUFFIX=portable \
	-DMR_PORTABLE_KERNELS -DMR_SMALL_KERNELS

check-local: all tests/unit$(EXEEXT)
	tests/unit
else
check-local:
	@echo 'The tests need Check; install it and run configure again.'; exit 1
endif

EXTRA_DIST += dev .clang-format .clang-tidy .luacheckrc src/marrow.symbols tests/fixtures \
	tests/releases

# What ./dev lint gives clang-tidy, for every file.
lint-flags:
	@echo -I$(abs_builddir) -I$(abs_srcdir)/src $(AM_CPPFLAGS) \
		$(TEST_CFLAGS) $(OSMESA_CFLAGS) $(AM_CFLAGS) -fwrapv -Wno-psabi $(avx2_flags) \
		-DMR_LANES=8 -DMR_KERNEL_SUFFIX=lint '-DSOURCE_FOLDER="."' '-DBUILD_FOLDER="."' \
		'-DCOMPILER="cc"' -UMODULE_FOLDER '-DMODULE_FOLDER="."'
.PHONY: lint-flags
include bchread.am
include bchwrite.am
include bchclips.am
include fog.am
include containers.am
include mount.am
include repack.am
include catalogue.am
include trybch.am
include tryarchives.am
