/** Object storage: the buckets that the user has named, on any S3-compatible endpoint. */
@NullMarked
package dev.lungo.builtin.storage;

import org.jspecify.annotations.NullMarked;
