name: Comments
