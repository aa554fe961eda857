/** Git: finding a repository, reading its index and ignore rules, and running git safely. */
@NullMarked
package dev.lungo.platform.git;

import org.jspecify.annotations.NullMarked;
