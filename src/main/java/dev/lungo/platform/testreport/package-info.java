/** Reads what test runners report: the summaries that they print, and the files that they write. */
@NullMarked
package dev.lungo.platform.testreport;

import org.jspecify.annotations.NullMarked;
