/** Files that are not plain text: images, PDFs, notebooks, archives and Java's dependencies. */
@NullMarked
package dev.lungo.platform.document;

import org.jspecify.annotations.NullMarked;
