/* Parallel I/O. Include mpi.h rather than this. */
#ifndef COLLSIM_MPI_FILES_H
#define COLLSIM_MPI_FILES_H

#define MPI_MODE_CREATE 1
#define MPI_MODE_RDONLY 2
#define MPI_MODE_WRONLY 4
#define MPI_MODE_RDWR 8
#define MPI_MODE_DELETE_ON_CLOSE 16
#define MPI_MODE_UNIQUE_OPEN 32
#define MPI_MODE_EXCL 64
#define MPI_MODE_APPEND 128
#define MPI_MODE_SEQUENTIAL 256
#define MPI_SEEK_SET 600
#define MPI_SEEK_CUR 602
#define MPI_SEEK_END 604
#define MPI_DISPLACEMENT_CURRENT (-54278278)
#define MPI_MAX_DATAREP_STRING 128
#define MPI_CONVERSION_FN_NULL ((MPI_Datarep_conversion_function *)0)
#define MPI_CONVERSION_FN_NULL_C ((MPI_Datarep_conversion_function_c *)0)

/* clang-format off */
typedef void MPI_File_errhandler_function(MPI_File *file, int *code, ...);
typedef MPI_File_errhandler_function MPI_File_errhandler_fn;
typedef int MPI_Datarep_conversion_function(void *buf, MPI_Datatype type, int count, void *filebuf, MPI_Offset position,
                                            void *state);
typedef int MPI_Datarep_conversion_function_c(void *buf, MPI_Datatype type, MPI_Count count, void *filebuf,
                                              MPI_Offset position, void *state);
typedef int MPI_Datarep_extent_function(MPI_Datatype type, MPI_Aint *extent, void *state);

/* Files */
MPI_FUNCTION(File_open, (MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *opened));
MPI_FUNCTION(File_close, (MPI_File *file));
MPI_FUNCTION(File_delete, (const char *name, MPI_Info info));
MPI_FUNCTION(File_set_size, (MPI_File file, MPI_Offset size));
MPI_FUNCTION(File_preallocate, (MPI_File file, MPI_Offset size));
MPI_FUNCTION(File_get_size, (MPI_File file, MPI_Offset *size));
MPI_FUNCTION(File_get_group, (MPI_File file, MPI_Group *group));
MPI_FUNCTION(File_get_amode, (MPI_File file, int *mode));
MPI_FUNCTION(File_set_info, (MPI_File file, MPI_Info info));
MPI_FUNCTION(File_get_info, (MPI_File file, MPI_Info *info));
MPI_FUNCTION(File_set_atomicity, (MPI_File file, int flag));
MPI_FUNCTION(File_get_atomicity, (MPI_File file, int *flag));
MPI_FUNCTION(File_sync, (MPI_File file));
MPI_RETURNING(MPI_Fint, File_c2f, (MPI_File file));
MPI_RETURNING(MPI_File, File_f2c, (MPI_Fint file));

/* Error handlers of files */
MPI_FUNCTION(File_create_errhandler, (MPI_File_errhandler_function *function, MPI_Errhandler *errhandler));
MPI_FUNCTION(File_set_errhandler, (MPI_File file, MPI_Errhandler errhandler));
MPI_FUNCTION(File_get_errhandler, (MPI_File file, MPI_Errhandler *errhandler));
MPI_FUNCTION(File_call_errhandler, (MPI_File file, int code));

/* File views and pointers */
MPI_FUNCTION(File_set_view, (MPI_File file, MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype,
                             const char *representation, MPI_Info info));
MPI_FUNCTION(File_get_view, (MPI_File file, MPI_Offset *displacement, MPI_Datatype *etype, MPI_Datatype *filetype,
                             char *representation));
MPI_FUNCTION(File_get_type_extent, (MPI_File file, MPI_Datatype type, MPI_Aint *extent));
MPI_FUNCTION(File_get_type_extent_c, (MPI_File file, MPI_Datatype type, MPI_Count *extent));
MPI_FUNCTION(File_get_byte_offset, (MPI_File file, MPI_Offset offset, MPI_Offset *byte));
MPI_FUNCTION(File_seek, (MPI_File file, MPI_Offset offset, int whence));
MPI_FUNCTION(File_seek_shared, (MPI_File file, MPI_Offset offset, int whence));
MPI_FUNCTION(File_get_position, (MPI_File file, MPI_Offset *offset));
MPI_FUNCTION(File_get_position_shared, (MPI_File file, MPI_Offset *offset));
MPI_FUNCTION(Register_datarep, (const char *name, MPI_Datarep_conversion_function *read,
                                MPI_Datarep_conversion_function *write, MPI_Datarep_extent_function *extent,
                                void *state));
MPI_FUNCTION(Register_datarep_c, (const char *name, MPI_Datarep_conversion_function_c *read,
                                  MPI_Datarep_conversion_function_c *write, MPI_Datarep_extent_function *extent,
                                  void *state));

/* Reading files */
MPI_FUNCTION(File_read_at, (MPI_File file, MPI_Offset offset, void *buf, int count, MPI_Datatype type,
                            MPI_Status *status));
MPI_FUNCTION(File_iread_at, (MPI_File file, MPI_Offset offset, void *buf, int count, MPI_Datatype type,
                             MPI_Request *request));
MPI_FUNCTION(File_read_at_all, (MPI_File file, MPI_Offset offset, void *buf, int count, MPI_Datatype type,
                                MPI_Status *status));
MPI_FUNCTION(File_iread_at_all, (MPI_File file, MPI_Offset offset, void *buf, int count, MPI_Datatype type,
                                 MPI_Request *request));
MPI_FUNCTION(File_read_at_all_begin, (MPI_File file, MPI_Offset offset, void *buf, int count, MPI_Datatype type));
MPI_FUNCTION(File_read_at_all_end, (MPI_File file, void *buf, MPI_Status *status));
MPI_FUNCTION(File_read, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_all, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread_all, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_all_begin, (MPI_File file, void *buf, int count, MPI_Datatype type));
MPI_FUNCTION(File_read_all_end, (MPI_File file, void *buf, MPI_Status *status));
MPI_FUNCTION(File_read_shared, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread_shared, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_ordered, (MPI_File file, void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_read_ordered_begin, (MPI_File file, void *buf, int count, MPI_Datatype type));
MPI_FUNCTION(File_read_ordered_end, (MPI_File file, void *buf, MPI_Status *status));
MPI_FUNCTION(File_read_at_c, (MPI_File file, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype type,
                              MPI_Status *status));
MPI_FUNCTION(File_iread_at_c, (MPI_File file, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype type,
                               MPI_Request *request));
MPI_FUNCTION(File_read_at_all_c, (MPI_File file, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype type,
                                  MPI_Status *status));
MPI_FUNCTION(File_iread_at_all_c, (MPI_File file, MPI_Offset offset, void *buf, MPI_Count count, MPI_Datatype type,
                                   MPI_Request *request));
MPI_FUNCTION(File_read_at_all_begin_c, (MPI_File file, MPI_Offset offset, void *buf, MPI_Count count,
                                        MPI_Datatype type));
MPI_FUNCTION(File_read_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_all_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread_all_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_all_begin_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type));
MPI_FUNCTION(File_read_shared_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iread_shared_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_read_ordered_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_read_ordered_begin_c, (MPI_File file, void *buf, MPI_Count count, MPI_Datatype type));

/* Writing files */
MPI_FUNCTION(File_write_at, (MPI_File file, MPI_Offset offset, const void *buf, int count, MPI_Datatype type,
                             MPI_Status *status));
MPI_FUNCTION(File_iwrite_at, (MPI_File file, MPI_Offset offset, const void *buf, int count, MPI_Datatype type,
                              MPI_Request *request));
MPI_FUNCTION(File_write_at_all, (MPI_File file, MPI_Offset offset, const void *buf, int count, MPI_Datatype type,
                                 MPI_Status *status));
MPI_FUNCTION(File_iwrite_at_all, (MPI_File file, MPI_Offset offset, const void *buf, int count, MPI_Datatype type,
                                  MPI_Request *request));
MPI_FUNCTION(File_write_at_all_begin, (MPI_File file, MPI_Offset offset, const void *buf, int count,
                                       MPI_Datatype type));
MPI_FUNCTION(File_write_at_all_end, (MPI_File file, const void *buf, MPI_Status *status));
MPI_FUNCTION(File_write, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iwrite, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_write_all, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iwrite_all, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_write_all_begin, (MPI_File file, const void *buf, int count, MPI_Datatype type));
MPI_FUNCTION(File_write_all_end, (MPI_File file, const void *buf, MPI_Status *status));
MPI_FUNCTION(File_write_shared, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iwrite_shared, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_write_ordered, (MPI_File file, const void *buf, int count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_write_ordered_begin, (MPI_File file, const void *buf, int count, MPI_Datatype type));
MPI_FUNCTION(File_write_ordered_end, (MPI_File file, const void *buf, MPI_Status *status));
MPI_FUNCTION(File_write_at_c, (MPI_File file, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype type,
                               MPI_Status *status));
MPI_FUNCTION(File_iwrite_at_c, (MPI_File file, MPI_Offset offset, const void *buf, MPI_Count count, MPI_Datatype type,
                                MPI_Request *request));
MPI_FUNCTION(File_write_at_all_c, (MPI_File file, MPI_Offset offset, const void *buf, MPI_Count count,
                                   MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iwrite_at_all_c, (MPI_File file, MPI_Offset offset, const void *buf, MPI_Count count,
                                    MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_write_at_all_begin_c, (MPI_File file, MPI_Offset offset, const void *buf, MPI_Count count,
                                         MPI_Datatype type));
MPI_FUNCTION(File_write_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type, MPI_Status *status));
MPI_FUNCTION(File_iwrite_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type, MPI_Request *request));
MPI_FUNCTION(File_write_all_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type,
                                MPI_Status *status));
MPI_FUNCTION(File_iwrite_all_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type,
                                 MPI_Request *request));
MPI_FUNCTION(File_write_all_begin_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type));
MPI_FUNCTION(File_write_shared_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type,
                                   MPI_Status *status));
MPI_FUNCTION(File_iwrite_shared_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type,
                                    MPI_Request *request));
MPI_FUNCTION(File_write_ordered_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type,
                                    MPI_Status *status));
MPI_FUNCTION(File_write_ordered_begin_c, (MPI_File file, const void *buf, MPI_Count count, MPI_Datatype type));
/* clang-format on */

#endif
