/** The user's files: paths, encodings, safe writes and walking a tree. */
@NullMarked
package dev.lungo.platform.files;

import org.jspecify.annotations.NullMarked;
